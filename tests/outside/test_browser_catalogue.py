"""A person browses a catalogue, and reserves what they found."""

import pytest
from playwright.sync_api import expect

from test_browser_pages import assert_sound, each_scheme

pytest_plugins = ["browser", "browser_site"]


@each_scheme
@pytest.mark.parametrize("slug", ["tern-cycles", "gasthaus-linde", "arabic", "long-words", "every-key", "emporium"])
def test_its_first_page(shops, new_tab, slug, scheme):
    tab = new_tab(color_scheme=scheme)
    tab.open(f"{shops.url}/{slug}/products/")
    assert_sound(tab, shops.url, scheme)


def test_a_variant_is_reserved_from_a_short_catalogue(shops, new_tab):
    tab = new_tab()
    tab.open(f"{shops.url}/tern-cycles/")
    assert_sound(tab, shops.url, "light")
    tab.page.get_by_role("link", name="Clothing", exact=True).click()
    jacket = tab.page.locator(".service", has_text="Rain jacket")
    jacket.locator(".rows div", has_text="Medium").get_by_role("link", name="Reserve").click()
    expect(tab.page.locator("select option:checked")).to_have_text("Rain jacket (Medium) · £79")
    tab.fill("reserve_item", {"name": "Ann", "contact": "ann@customer.example"})
    assert tab.send("reserve_item").status == 200


def test_a_product_is_reserved_from_a_later_page_of_a_long_one(shops, new_tab):
    tab = new_tab()
    tab.open(f"{shops.url}/emporium/products/")
    tab.page.get_by_role("link", name="Garden").click()
    tab.page.get_by_role("link", name="Next page").click()
    expect(tab.page.get_by_role("banner")).to_contain_text("Page 2 of 3")
    assert_sound(tab, shops.url, "light")
    tab.page.locator(".service", has_text="Thing 150").get_by_role("link", name="Reserve").click()
    expect(tab.page.locator("input[name=item]")).to_have_value("thing-150")
    assert tab.send("reserve").status == 200
    tab.open(f"{shops.url}/emporium/")
    tab.fill("reserve", {"item": "a thing"})
    assert tab.send("reserve").status == 400
    expect(tab.page.locator(".error").first).to_have_text("Choose an item from the catalogue.")
