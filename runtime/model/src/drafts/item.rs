//! A draft that adds, changes or removes one item of a list, and so leaves the others to other
//! drafts.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{EDITABLE_OF_STAFF, Files, List, as_read, issue, items, name_of, patched, touched};
use crate::Object;
use crate::names::Named;
use crate::refusal::Issue;
use crate::typed::Problem;

/// No key of the content starts like this.
const KEY: &str = "$item";

/// Drafts are stored in this form, so a new field needs a default.
#[derive(Serialize, Deserialize)]
pub struct ItemChange {
    /// Where the item is.
    pub list: List,
    /// For special hours, the member of staff whose they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staff: Option<String>,
    /// What the item is called so far. With none, it is new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A JSON merge patch to it, in which null removes it.
    pub item: Value,
    /// By language, a merge patch to its translation.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub translations: Object,
}

impl ItemChange {
    /// As a draft's `patch`.
    pub fn to_patch(&self) -> Value {
        json!({ KEY: self })
    }

    /// Nothing for a merge patch.
    pub fn in_patch(patch: &Value) -> Result<Option<Self>, Issue> {
        let read = patch.get(KEY).map(Self::deserialize).transpose();
        read.map_err(|_| issue("patch", "This is no change to an item."))
    }

    /// The key of the file under which it lies.
    pub(super) fn key(&self) -> &'static str {
        match self.list {
            list if list == List::Staff || self.staff.is_some() => "booking",
            list => list.name(),
        }
    }

    /// The business's own file, with the change.
    pub(super) fn applied(&self, files: Files<'_>) -> Result<Value, Issue> {
        self.check_staff()?;
        let mut after = files.own.clone();
        let (own, inherited) = self.lists(files)?;
        let mut list = own.to_vec();
        match (self.find(own), self.find(inherited), &self.item) {
            (Some(at), _, Value::Null) => drop(list.remove(at)),
            (Some(at), ..) => list[at] = patched(&own[at], &self.item),
            (None, Some(at), item) if self.name.is_some() => {
                let changed = patched(&inherited[at], item);
                if item.is_null() || !self.is_same(&inherited[at], &changed) {
                    let why =
                        "This item is inherited, so it can be changed, but not removed or renamed.";
                    return Err(issue("name", why));
                }
                list.push(changed);
            }
            (None, _, Value::Null) => return Ok(after),
            (None, _, item) if self.name.is_none() => list.push(patched(&Value::Null, item)),
            (None, ..) => return Err(self.not_found(files)),
        }
        *self
            .place_in(&mut after)
            .ok_or_else(|| self.not_found(files))? = list.into();
        Ok(after)
    }

    /// Why a new draft of this would not do what its author meant.
    pub fn misses(&self, files: Files<'_>) -> Option<Issue> {
        let (own, inherited) = self.lists(files).ok()?;
        match (&self.name, self.find(own), self.find(inherited)) {
            (Some(_), None, None) => Some(self.not_found(files)),
            (None, Some(_), _) => Some(issue(
                "name",
                "There is such an item already. To change it, give its name.",
            )),
            (Some(_), Some(at), _) => {
                let changed = patched(&own[at], &self.item);
                let is_twin = |(place, it)| place != at && self.is_same(it, &changed);
                let is_taken =
                    !self.is_same(&own[at], &changed) && own.iter().enumerate().any(is_twin);
                is_taken.then(|| issue("item", "Another item has that name."))
            }
            _ => None,
        }
    }

    /// See [`Files::touched_by`].
    pub(super) fn touched(&self, files: Files<'_>) -> Value {
        let lists = self.lists(files).ok();
        let found = lists.and_then(|(own, _)| own.get(self.find(own)?));
        json!({ self.key(): found.map(|item| touched(item, &self.item)) })
    }

    /// A merge patch to `translations`.
    pub(super) fn to_translations(&self, files: Files<'_>) -> Option<Value> {
        self.translations.iter().next()?;
        let (own, inherited) = self.lists(files).ok()?;
        let before = [own, inherited]
            .into_iter()
            .find_map(|it| it.get(self.find(it)?));
        let item = patched(before.unwrap_or(&Value::Null), &self.item);
        let name = match self.list {
            List::SpecialHours => &item["note"],
            list => list.name_keys().first().map_or(&item, |key| &item[key]),
        };
        let name = as_read(name);
        let name = name.as_str()?;
        let entry = |(language, words): (&String, &Value)| {
            (
                language.clone(),
                json!({ self.list.name(): { name: words } }),
            )
        };
        Some(self.translations.iter().map(entry).collect())
    }

    /// Staff are added and removed by whoever keeps the files, since leads are sent to them.
    fn check_staff(&self) -> Result<(), Issue> {
        if self.staff.is_some() && self.list != List::SpecialHours {
            return Err(issue(
                "staff",
                "This goes only with the list special_hours.",
            ));
        }
        let mut keys = self.item.as_object().into_iter().flat_map(|it| it.keys());
        let is_allowed = self.name.is_some()
            && self.item.is_object()
            && keys.all(|key| EDITABLE_OF_STAFF.contains(&&**key));
        match self.list == List::Staff && !is_allowed {
            true => Err(issue(
                "item",
                "Of the staff, a draft can change only one person's hours and special_hours.",
            )),
            false => Ok(()),
        }
    }

    /// The items that the business's own file will have, and those that it inherits beside them.
    fn lists<'a>(&self, files: Files<'a>) -> Result<(&'a [Value], &'a [Value]), Issue> {
        let (key, staff) = (self.list.name(), items(&files.own["booking"]["staff"]));
        if self.key() == "booking" && staff.is_empty() {
            return Err(issue("list", "This business's own file lists no staff."));
        }
        Ok(match (&self.staff, self.list) {
            (Some(name), _) => {
                let at = place(List::Staff, staff, name);
                let at = at.ok_or_else(|| unknown("staff", name, List::Staff, staff.iter()))?;
                (items(&staff[at][key]), &[])
            }
            (None, List::Staff) => (staff, &[]),
            (None, list) if list.adds_up() => {
                (items(&files.own[key]), items(&files.inherited[key]))
            }
            (None, _) => (items(files.get(key)), &[]),
        })
    }

    fn place_in<'a>(&self, file: &'a mut Value) -> Option<&'a mut Value> {
        let holder = match (&self.staff, self.list) {
            (Some(name), _) => match file.pointer_mut("/booking/staff")? {
                Value::Array(staff) => {
                    let at = place(List::Staff, staff, name)?;
                    staff.get_mut(at)?
                }
                one => one,
            },
            (None, List::Staff) => file.get_mut("booking")?,
            (None, _) => file,
        };
        Some(
            holder
                .as_object_mut()?
                .entry(self.list.name())
                .or_insert(Value::Null),
        )
    }

    /// Under its name so far, or under its new one once the draft has been applied.
    fn find(&self, list: &[Value]) -> Option<usize> {
        let old = self
            .name
            .as_ref()
            .and_then(|name| place(self.list, list, name));
        let is_as_drafted = |it: &Value| as_read(&patched(it, &self.item)) == as_read(it);
        let is_it = |it| self.is_same(it, &self.item) && (self.name.is_none() || is_as_drafted(it));
        old.or_else(|| list.iter().position(is_it))
    }

    /// A day may lie at the start of a range.
    fn is_same(&self, one: &Value, other: &Value) -> bool {
        let [name, other_name] = [one, other].map(|it| self.list.names(it).into_iter().next());
        name.is_some() && name == other_name && one["to"].is_null() == other["to"].is_null()
    }

    fn not_found(&self, files: Files<'_>) -> Issue {
        let (own, inherited) = self.lists(files).unwrap_or_default();
        let name = self.name.as_deref().unwrap_or_default();
        unknown("name", name, self.list, own.iter().chain(inherited))
    }
}

fn place(list: List, items: &[Value], name: &str) -> Option<usize> {
    let name = name_of(&name.into())?;
    let named = items.iter().enumerate();
    let named = named.filter(|(_, item)| list.names(item).contains(&name));
    // A date is the day's before it is the range's that starts then.
    let (at, _) = named.min_by_key(|(_, item)| !item["to"].is_null())?;
    Some(at)
}

fn unknown<'a>(
    path: &str,
    name: &str,
    list: List,
    items: impl Iterator<Item = &'a Value>,
) -> Issue {
    let names = Vec::from_iter(items.flat_map(|item| list.names(item)));
    let names = names.iter().map(String::as_str);
    let help = Problem::unknown("item", name, names, "get_content lists them.").help;
    issue(path, format!("There is none of that name; {help}"))
}
