"""Scrapy, tuned, with pyoxigraph and pysequoia: python peer_scrapy.py SEED STORE [SETTING=VALUE ...]

It keeps the middleware for what foafrec also does (robots.txt, retries, redirects, compression) and no other.
"""

import gc
import logging
import sys

import pyoxigraph
import pysequoia
import scrapy
import uvloop
from peer_store import Document, Store
from scrapy.crawler import AsyncCrawlerRunner

HANDLER = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"
SETTINGS = {
    "TWISTED_REACTOR_ENABLED": False,
    "DOWNLOAD_HANDLERS": {"http": HANDLER, "https": HANDLER},
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "CONCURRENT_REQUESTS": 128,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    "CONCURRENT_CONNECTIONS_PER_HANDLER": 0,
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",  # a set of URLs is cheaper than fingerprints
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": 100,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
        "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 600,
    },
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
    "STATS_CLASS": "scrapy.statscollectors.DummyStatsCollector",
    "ROBOTSTXT_OBEY": True,
    "LOG_ENABLED": False,
}


def signer(body, signature, key):
    try:
        cert = pysequoia.Cert.from_bytes(key)
        result = pysequoia.verify(body, lambda _: [cert], signature=pysequoia.Sig.from_bytes(signature))
    except RuntimeError:
        return None
    return cert.fingerprint if result.valid_sigs and not cert.is_revoked else None


class Spider(scrapy.Spider):
    name = "foaf"

    def __init__(self, seed, store):
        self.start_urls, self.seen, self.store = [seed], {seed}, store

    async def parse(self, response):
        syntax = pyoxigraph.RdfFormat.from_media_type(response.headers["Content-Type"].decode())
        quads = pyoxigraph.parse(response.body, syntax, base_iri=response.url, lenient=True)
        triples = ((quad.subject.value, quad.predicate.value, quad.object.value) for quad in quads)
        document = Document(response.url, response.body, triples)
        for link in document.links:
            if link not in self.seen:
                self.seen.add(link)
                self.crawler.engine.crawl(scrapy.Request(link))
        # Straight to the downloader: the scheduler and a second callback would only add work.
        download = self.crawler.engine.download_async
        signature = (await download(scrapy.Request(document.signature_url))).body
        key = (await download(scrapy.Request(document.key_url))).body
        self.store.save(document, signature, key, signer(document.body, signature, key))


async def crawl(seed, path, *changes):
    store = Store(path)
    runner = AsyncCrawlerRunner(SETTINGS | dict(change.split("=") for change in changes))
    await runner.crawl(Spider, seed, store)
    store.close()


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    gc.freeze()
    gc.set_threshold(50_000)
    uvloop.run(crawl(*sys.argv[1:]))
