"""A person uses the views in a chat, which is played by the official host bridge."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser import AXE, PHONE, Tab
from caller import request
from programs import HERE, Project, free_port, run, wait_until
from test_schemathesis import post

pytest_plugins = ["browser", "browser_site"]


class Chat:
    def __init__(self, tab: Tab, script: str, runtime, slug: str, tool: str, values: dict, theme: str = "light"):
        self.tab, self.page = tab, tab.page
        address = f"{runtime.url}/chat"
        self.page.route(address, lambda route: route.fulfill(content_type="text/html", body="<body style='margin:0'>"))
        tab.open(address)
        self.page.add_script_tag(content=script)
        self.page.evaluate("(given) => showView(...given)", [f"{runtime.url}/mcp/{slug}", tool, values, theme])
        self.view = self.page.frames[1]

    def control(self, name: str):
        return self.view.locator(f'[name="{name}"]:visible')

    def fill(self, **values: str) -> None:
        for name, value in values.items():
            self.control(name).fill(value)

    def press(self, name: str) -> None:
        self.view.get_by_role("button", name=name).click()

    def starts(self):
        return self.view.locator('.choices:not([inert]) [name="start"]')

    def receipt(self) -> dict:
        """As the model was told it."""
        self.page.wait_for_function("told.length")
        [content] = self.page.evaluate("told")
        return json.loads(content["text"].partition("Receipt: ")[2])

    def assert_sound(self) -> None:
        self.view.evaluate(AXE.read_text(encoding="utf-8"))
        assert [(it["id"], it["nodes"][0]["html"]) for it in self.view.evaluate("axe.run()")["violations"]] == []
        self.view.wait_for_function("document.documentElement.scrollHeight <= innerHeight + 1")
        assert self.view.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert (self.tab.policy_violations, len(self.tab.origins())) == ([], 1)


@pytest.fixture(scope="module")
def host_script() -> str:
    return run(HERE / "node_modules/.bin/esbuild", HERE / "view_host.ts", "--bundle", "--log-level=error")


@pytest.fixture
def chat(new_tab, host_script, shops):
    return lambda *given: Chat(new_tab(viewport=PHONE), host_script, shops, *given)


def stored(shops, receipt: dict) -> dict:
    [lead] = [lead for lead in shops.leads() if lead["lead_id"] == receipt["lead_id"]]
    return lead["fields"]


def test_a_form_is_corrected_and_sent_once(chat, shops):
    message = '</textarea><img src=x onerror="document.title=1"> & more'
    values = {"name": "Ann", "email": "ann@", "message": message}
    form = chat("green-valley-plumbing", "show_form", {"action": "submit_inquiry", "values": values}, "dark")
    expect(form.control("email")).to_have_accessible_description(re.compile("Give an email address"))
    expect(form.control("message")).to_have_value(message)
    form.assert_sound()

    form.fill(email="ann@customer.example", name="")
    form.control("email").press("Enter")
    expect(form.control("name")).to_have_accessible_description("Please fill this in.")
    expect(form.control("name")).to_be_focused()
    expect(form.control("email")).not_to_have_attribute("aria-invalid", "true")

    form.fill(name="Ann Lee")
    calls = len(form.tab.requests)
    form.view.get_by_role("button", name="Send").evaluate("(button) => { button.click(); button.click(); }")
    assert stored(shops, form.receipt()) == {"name": "Ann Lee", "email": "ann@customer.example", "message": message}
    assert len(form.tab.requests) == calls + 1
    expect(form.view.get_by_role("button")).to_have_count(0)
    form.assert_sound()


def test_a_request_that_did_not_arrive_can_be_sent_again(chat, shops):
    values = {"name": "Bo", "phone": "+1 512 555 0100"}
    form = chat("green-valley-plumbing", "show_form", {"action": "request_callback", "values": values})
    form.page.route("**/mcp/*", lambda route: route.abort(), times=1)
    form.press("Send")
    expect(form.view.get_by_role("alert")).to_have_text("Please try again in a moment.")
    assert form.page.evaluate("told") == []
    form.press("Send")
    assert stored(shops, form.receipt()) == values


def test_a_time_is_picked_and_another_when_it_has_been_taken(chat, shops):
    picker = chat("fern-hair", "pick_slot", {})
    picker.control("service").select_option("Haircut")
    picker.control("staff").select_option(index=1)
    staff = picker.control("staff").input_value()
    first_day = picker.control("day").first.input_value()
    picker.press("Later")
    expect(picker.control("day").first).not_to_have_value(first_day)
    picker.control("day").nth(1).check()
    expect(picker.starts().first).to_have_value(re.compile(picker.control("day").nth(1).input_value()))
    picker.fill(name="Cy", email="cy@customer.example")
    picker.press("Book")
    expect(picker.view.get_by_text("Please choose a time.")).to_be_visible()

    picker.starts().first.check()
    picker.assert_sound()
    wish = {"service": "Haircut", "staff": staff, "start": picker.starts().first.input_value()}
    post(shops, "fern-hair/api/leads/request_booking", name="Di", email="di@customer.example", **wish)
    picker.press("Book")
    expect(picker.view.locator(".times .error")).to_contain_text("That time is not free")
    start = picker.starts().last.input_value()
    picker.starts().last.check()
    picker.press("Book")
    receipt = picker.receipt()
    assert (receipt["start"], receipt["staff"], stored(shops, receipt)["name"]) == (start, staff, "Cy")
    picker.press("See, move or cancel it")
    picker.page.wait_for_function("opened.length")
    assert picker.page.evaluate("opened") == [receipt["booking_url"]]


def test_a_booking_that_the_model_knows_needs_one_press_in_the_customers_language(chat, shops):
    start = post(shops, "luna-austin/api/tools/check_availability", service="Haircut")["slots"][-1]["start"]
    values = {"service": "Corte de pelo", "start": start[:16], "name": "Eva", "phone": "+1 512 555 0100"}
    form = chat("luna-austin", "show_form", {"action": "request_booking", "values": values, "language": "es"})
    expect(form.view.locator('[name="start"]:checked')).to_have_value(start)
    form.press("Reservar")
    assert (form.receipt()["start"], "Corte de pelo" in form.receipt()["message"]) == (start, True)


def test_the_day_and_the_person_that_were_asked_for_outlast_other_choices(chat, shops):
    day = post(shops, "fern-hair/api/tools/check_availability", service="Haircut", staff="Jo")["slots"][-1]["start"][
        :10
    ]
    picker = chat("fern-hair", "pick_slot", {"service": "hair cut", "staff": "Jo", "from": day})
    expect(picker.view.get_by_text("This cannot be chosen here: hair cut.")).to_be_visible()
    picker.control("service").select_option("Haircut")
    expect(picker.starts().first).to_have_value(re.compile(day))
    expect(picker.control("staff")).to_have_value("Jo")
    picker.control("service").select_option("Colour")
    expect(picker.view.get_by_text("This cannot be chosen here: Jo.")).to_be_visible()
    expect(picker.starts().first).to_have_value(re.compile(day))


def test_a_product_that_is_not_in_the_list_is_not_dropped_in_silence(chat):
    form = chat("tern-cycles", "show_form", {"action": "reserve_item", "values": {"item": "D-lock"}})
    expect(form.control("item")).to_have_accessible_description("D-lock: Choose one from the list.")


def test_a_form_that_the_content_has_outgrown_says_so(new_tab, host_script, tmp_path):
    content = "name: Ace\nactions: [submit_inquiry]\n"
    project, port = Project(tmp_path, {"ace": content}), free_port()
    project.build(f"http://127.0.0.1:{port}")
    with project.serve(port=port) as runtime:
        known = {"action": "submit_inquiry", "values": {"name": "Ann", "message": "Hello"}}
        form = Chat(new_tab(viewport=PHONE), host_script, runtime, "ace", "show_form", known)
        more = "extra_fields: { submit_inquiry: [{ name: height, required: true }] }"
        project.write("content/businesses/ace.yaml", content + more)
        project.build(runtime.url)
        wait_until(lambda: "height" in request(runtime.url, "/ace/llms.txt")[1], "the new build is served")
        form.press("Send")
        expect(form.view.get_by_role("alert")).to_contain_text("out of date")
        form.page.wait_for_function("told[0]?.text.includes('height')")


def test_a_table_needs_a_party_and_the_view_follows_the_hosts_theme(chat):
    picker = chat("gasthaus-linde", "pick_slot", {"service": "Abendessen"})
    picker.control("party_size").select_option("4")
    expect(picker.starts().first).to_be_attached()
    expect(picker.view.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    picker.page.evaluate("bridge.setHostContext({ theme: 'dark' })")
    expect(picker.view.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
    picker.assert_sound()
    assert picker.page.evaluate("bridge.teardownResource({})") == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(
    ("slug", "service"), [("arabic", ""), ("yellow", "Drain cleaning"), ("black", "Drain cleaning")]
)
def test_a_picker_is_sound_in_any_script_and_colour(chat, slug, service, theme):
    picker = chat(slug, "pick_slot", {"service": service}, theme)
    picker.starts().first.check()
    picker.assert_sound()
