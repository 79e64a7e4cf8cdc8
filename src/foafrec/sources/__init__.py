"""What yields opinions: RDF documents and tables of ratings."""
