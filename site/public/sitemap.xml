<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://agents.example/</loc></url>
<url><loc>https://agents.example/cafe-etoile/</loc></url>
<url><loc>https://agents.example/dune-software/</loc></url>
<url><loc>https://agents.example/fern-hair/</loc></url>
<url><loc>https://agents.example/gasthaus-linde/</loc></url>
<url><loc>https://agents.example/luna/</loc></url>
<url><loc>https://agents.example/luna/es/</loc></url>
<url><loc>https://agents.example/luna-austin/</loc></url>
<url><loc>https://agents.example/luna-austin/es/</loc></url>
<url><loc>https://agents.example/luna-el-paso/</loc></url>
<url><loc>https://agents.example/luna-el-paso/es/</loc></url>
<url><loc>https://agents.example/still-point-yoga/</loc></url>
<url><loc>https://agents.example/tern-cycles/</loc></url>
</urlset>
