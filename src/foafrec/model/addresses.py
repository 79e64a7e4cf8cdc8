"""The former name of `urls`, until its last importers follow."""

from foafrec.model.urls import document_url as document_url
