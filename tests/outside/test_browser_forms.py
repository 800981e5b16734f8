"""A person fills in each form in Chromium, with JavaScript on and off."""

import pytest
from playwright.sync_api import expect

from browser import PHONE, Tab
from programs import Runtime

pytest_plugins = ["browser", "browser_site"]

PLUMBER = "green-valley-plumbing"
CONTACT = {"email": "zoe@customer.example", "phone": "+1 512 555 0100"}
INQUIRY = {"name": "Zoë O'Neil", "message": 'The "hot" tap drips & <hisses>.\nSince Monday.', **CONTACT}
REPAIR = {
    "owner_name": 'Ann "Wheels" <Lee>',
    "symptoms": "It rattles.\n</textarea> & smokes",
    **CONTACT,
    "other_contact": "ann@work.example",
    "model_year": "2014",
    "budget": "Not sure yet",
    "needs_tow": "no",
    "drop_off": "2027-03-09",
    "vehicle": "SUV",
}
REPAIR_STORED = {"model_year": 2014, "needs_tow": False, "vehicle": "suv"}
QUOTE = {"name": "Cy", "projectDetails": "A new heater", "budget": "About 2000", "timeline": "May"}
CONSULTATION = {
    "client_name": "Dee",
    "client_email_or_phone": "+971 50 555 0100",
    "project_type": "Geo-AI integration",
    "budget_range_usd": "15000",
    "requirements_notes": "Routes for vans",
}
CONSULTATION_STORED = {"project_type": "geo_ai_integration", "budget_range_usd": 15000}

# What is typed into each form, and the values that are stored in another shape.
FORMS = {
    (PLUMBER, "submit_inquiry"): (INQUIRY, {}),
    (PLUMBER, "request_callback"): ({"name": "Bo", **CONTACT, "preferredTime": "After 5", "topic": "A leak"}, {}),
    (PLUMBER, "request_quote"): (QUOTE | CONTACT | {"job_address": "3 Oak St"}, {}),
    ("cafe-etoile", "submit_inquiry"): (INQUIRY, {}),
    ("dune-software", "request_dev_consultation"): (CONSULTATION, CONSULTATION_STORED),
    ("every-key", "request_repair"): (REPAIR, REPAIR_STORED),
    ("arabic", "submit_inquiry"): (INQUIRY | {"name": "ليلى", "message": "أريد صينية كنافة."}, {}),
}
# It leads to the picker, which test_browser_booking.py goes through.
BOOKING_FORM = (PLUMBER, "find_booking_time")
THANKS = {"cafe-etoile": "Merci", "arabic": "شكر"}


@pytest.fixture(params=[True, False], ids=["script", "no-script"])
def script(request) -> bool:
    return request.param


@pytest.fixture
def tab(new_tab, script) -> Tab:
    return new_tab(java_script_enabled=script, viewport=PHONE)


def signed(fields: dict[str, str], script: bool) -> dict[str, str]:
    """Marks the first field, or the second run of a test would count as a repeat of the first."""
    first = next(iter(fields))
    return fields | {first: f"{fields[first]} {int(script)}"}


def confirmed_lead(tab: Tab, shops: Runtime) -> dict:
    """The stored lead whose reference the page shows."""
    shown = tab.page.locator("main").inner_text()
    [lead] = [lead for lead in shops.leads() if lead["lead_id"] in shown]
    return lead


def test_the_switch_really_turns_scripts_off(tab, script):
    tab.page.goto("data:text/html,<title>off</title><script>document.title = 'on'</script>")
    assert tab.page.title() == ("on" if script else "off")


@pytest.mark.parametrize("slug", [PLUMBER, "cafe-etoile", "dune-software"])
def test_no_sample_form_is_left_out(shops, new_tab, slug):
    tab = new_tab()
    tab.open(f"{shops.url}/{slug}/")
    shown = {form.get_attribute("toolname") for form in tab.page.locator("form").all()}
    assert shown == {action for business, action in [*FORMS, BOOKING_FORM] if business == slug}


@pytest.mark.parametrize(("slug", "action"), FORMS)
def test_a_form_ends_on_a_confirmation_and_a_stored_lead(shops, tab, script, slug, action):
    typed, reshaped = FORMS[slug, action]
    typed = signed(typed, script)
    tab.open(f"{shops.url}/{slug}/")
    # The honeypot must not be among them.
    visible = tab.page.locator(f'form[toolname="{action}"] [name]:visible').all()
    assert {control.get_attribute("name") for control in visible} == typed.keys()
    tab.fill(action, typed)
    assert tab.send(action).status == 200
    expect(tab.page.locator("h1")).to_contain_text(THANKS.get(slug, "Thank you"))
    lead = confirmed_lead(tab, shops)
    assert (lead["source"], lead["action"], lead["fields"], lead["extra"]) == ("form", action, typed | reshaped, {})

    tab.page.locator("main").get_by_role("link").click()
    tab.page.wait_for_url(f"{shops.url}/{slug}/")
    assert (tab.origins(), tab.policy_violations) == ({shops.url}, [])


def test_an_error_keeps_what_was_typed_and_can_be_corrected(shops, tab, script):
    typed = signed(REPAIR | {"owner_name": 'Bo "Oops" <Lee>'}, script)
    before = len(shops.leads())
    tab.open(f"{shops.url}/every-key/")
    # The browser lets both of these through, so it is the runtime that objects.
    tab.fill("request_repair", typed | {"phone": "12", "email": "bo@nowhere"})
    controls = tab.page.locator('form[toolname="request_repair"] [name]:visible')
    entered = [control.input_value() for control in controls.all()]

    assert tab.send("request_repair").status == 400
    assert [control.input_value() for control in controls.all()] == entered
    email, phone = tab.page.locator("[aria-invalid=true]").all()
    expect(email).to_have_accessible_description("Give an email address, such as name@example.com.")
    expect(phone).to_have_accessible_description("Give a full phone number.")
    assert len(shops.leads()) == before

    tab.fill("request_repair", CONTACT)
    assert tab.send("request_repair").status == 200
    assert confirmed_lead(tab, shops)["fields"] == typed | REPAIR_STORED
    assert (tab.origins(), tab.policy_violations) == ({shops.url}, [])


def test_reloading_the_confirmation_makes_no_second_lead(shops, tab, script):
    tab.open(f"{shops.url}/{PLUMBER}/")
    tab.fill("submit_inquiry", signed({"name": "Eve", "message": "Only once, please.", **CONTACT}, script))
    tab.send("submit_inquiry")
    lead, count = confirmed_lead(tab, shops), len(shops.leads())
    assert tab.page.reload().request.method == "GET"
    assert (confirmed_lead(tab, shops)["lead_id"], len(shops.leads())) == (lead["lead_id"], count)
