<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://agents.example/luna-austin/</loc></url>
<url><loc>https://agents.example/luna-austin/es/</loc></url>
</urlset>
