"""The reference parser for llms.txt reads what the content says."""

import pytest
import yaml
from llms_txt import parse_llms_file

# Where each business's files and MCP endpoint are.
SHARED = "https://agents.example/shops"
ADDRESSES = {
    "cafe-etoile": (f"{SHARED}/cafe-etoile", f"{SHARED}/mcp/cafe-etoile"),
    "dune-software": (f"{SHARED}/dune-software", f"{SHARED}/mcp/dune-software"),
    "hidden-location": (f"{SHARED}/hidden-location", f"{SHARED}/mcp/hidden-location"),
    "name-only": (f"{SHARED}/name-only", f"{SHARED}/mcp/name-only"),
    "every-key": ("https://mcp.garage.example", "https://mcp.garage.example/mcp"),
    "green-valley-plumbing": ("https://mcp.greenvalley.example", "https://mcp.greenvalley.example/mcp"),
}
FILES = ["llms.txt", ".well-known/llms.txt"]


def parse(file):
    return parse_llms_file(file.read_text(encoding="utf-8"))


def content(site, name):
    return yaml.safe_load((site.root / f"content/{name}.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("slug", ADDRESSES)
def test_a_business(site, slug, file):
    business = content(site, f"businesses/{slug}")
    root, endpoint = ADDRESSES[slug]
    parsed = parse(site.public / slug / file)

    assert parsed.title == business["name"]
    if "summary" in business:
        assert parsed.summary == business["summary"]
    links = {link.url for section in parsed.sections.values() for link in section}
    assert {endpoint, f"{root}/profile.md", f"{root}/profile.json"} <= links

    # The parser keeps only links from the sections, so the contracts have to be in the prose.
    custom = [action["name"] for action in business.get("custom_actions", [])]
    booking = ["check_availability", "request_booking"] if "services" in business.get("booking", {}) else []
    for tool in ["get_business_profile", *business.get("actions", []), *custom, *booking]:
        assert f"`{tool}`" in parsed.info


@pytest.mark.parametrize("file", FILES)
def test_the_site(site, file):
    parsed = parse(site.public / file)
    assert parsed.title == content(site, "site")["name"]
    assert parsed.summary == "Facts about businesses, published for AI agents."

    links = {link.url: link for link in parsed.sections["Businesses"]}
    for slug, (root, _) in ADDRESSES.items():
        business = content(site, f"businesses/{slug}")
        link = links[f"{root}/llms.txt"]
        # The parser cannot read a bracket in a link's title, even an escaped one.
        assert link.title == business["name"].translate(str.maketrans("[]", "()"))
        assert link.desc == business.get("summary")
    assert not any("harbour-light-bakery" in url for url in links), "a draft is listed"
