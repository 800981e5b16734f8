//! The default theme, with a project's own files laid over it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use rayon::prelude::*;
use shopsign_content::values::{Language, to_html};
use shopsign_content::yaml;
use shopsign_model::manifest::{Hash, Template, Words};
use tera::{Context, Kwargs, State, Tera};
use walkdir::WalkDir;

use super::file::{USUAL_BYTES, with_unix_lines};

/// Templates and wording.
pub struct Theme {
    tera: Tera,
    english: Wording,
    languages: BTreeMap<String, Wording>,
    /// The files under its `static/`, by their paths from there.
    pub static_files: Vec<(String, Vec<u8>)>,
    /// Of its templates and wording.
    pub(super) hash: Hash,
}

/// One language's words, also converted once for templates.
struct Wording(Words, tera::Value);

impl Wording {
    fn new(words: Words) -> Self {
        let value = tera::Value::from_serializable(&words);
        Self(words, value)
    }
}

impl Theme {
    /// The theme of that name. A file in `themes/NAME/` overrides the default theme's file of the
    /// same name.
    pub fn load(root: &Path, name: &str, default_files: Vec<(String, Vec<u8>)>) -> Result<Self> {
        let folder = root.join("themes").join(name);
        ensure!(
            folder.is_dir() || name == "default",
            "site.yaml names the theme `{name}`, but there is no folder {}",
            folder.display()
        );
        let (mut templates, mut static_files) = (BTreeMap::new(), Vec::new());
        let mut word_files = Vec::new();
        for (path, bytes) in default_files.into_iter().chain(files_under(&folder)?) {
            let text = || {
                yaml::decode(&bytes).map_err(|problem| {
                    anyhow!("the theme's {path}: {}; {}", problem.message, problem.help)
                })
            };
            if let Some(public_path) = path.strip_prefix("static/") {
                static_files.push((public_path.into(), bytes));
            } else if let Some(language) = path
                .strip_prefix("lang/")
                .and_then(|name| name.strip_suffix(".yaml"))
            {
                word_files.push((language.to_lowercase(), text()?));
            } else if [".html", ".css", ".md", ".txt", ".xml"]
                .iter()
                .any(|extension| path.ends_with(extension))
            {
                templates.insert(path.clone(), with_unix_lines(&text()?).into_owned());
            }
        }
        let hash = Hash::of(&serde_json::to_vec(&templates)?);
        let (tera, wording) = rayon::join(|| engine(templates), || read_wording(&word_files));
        let mut wording = wording?;
        let hash = Hash::of_all([hash.as_ref(), &serde_json::to_vec(&wording)?]);
        let english = wording.remove("en").unwrap_or_default();
        // `es-mx` is laid over `es`, and that over English.
        let complete = |(language, own): (&String, &Words)| {
            let main = language.split_once('-').map(|(main, _)| main);
            let layers = [
                Some(&english),
                main.and_then(|it| wording.get(it)),
                Some(own),
            ];
            let words = layers.into_iter().flatten().flat_map(|it| it.0.clone());
            (language.clone(), Wording::new(Words(words.collect())))
        };
        let languages = wording.iter().map(complete).collect();
        Ok(Self {
            tera: tera?,
            english: Wording::new(english),
            languages,
            static_files,
            hash,
        })
    }

    pub(super) fn render(&self, template: &str, context: &Context) -> Result<String> {
        let mut text = Vec::with_capacity(USUAL_BYTES);
        self.tera
            .render_to(template, context, &mut text)
            .map_err(|error| anyhow!("the theme's {template} failed: {error}"))?;
        Ok(String::from_utf8(text)?)
    }

    /// For the runtime to complete: `slot(name=…)` marks the places.
    pub(super) fn render_ahead(&self, template: &str, context: &Context) -> Result<Template> {
        self.render(template, context).map(Template)
    }

    pub(super) fn english(&self) -> &Words {
        &self.english.0
    }

    pub(super) fn words(&self, language: &Language) -> &Words {
        &self.wording(language).0
    }

    pub(super) fn words_for_templates(&self, language: &Language) -> tera::Value {
        self.wording(language).1.clone()
    }

    /// For a language, or else for its main language, or else English.
    fn wording(&self, language: &Language) -> &Wording {
        self.languages
            .get(&language.to_lowercase())
            .or_else(|| self.languages.get(language.primary()))
            .unwrap_or(&self.english)
    }
}

/// Of two files for one language, the later has the last word.
fn read_wording(files: &[(String, String)]) -> Result<BTreeMap<String, Words>> {
    let read = |(language, text): &(String, String)| {
        serde_saphyr::from_str(text).with_context(|| format!("the theme's lang/{language}.yaml"))
    };
    let read: Vec<Result<Words>> = files.par_iter().map(read).collect();
    let mut wording: BTreeMap<String, Words> = BTreeMap::new();
    for ((language, _), words) in files.iter().zip(read) {
        wording
            .entry(language.clone())
            .or_default()
            .0
            .extend(words?.0);
    }
    Ok(wording)
}

fn engine(templates: BTreeMap<String, String>) -> Result<Tera> {
    let mut tera = Tera::default();
    tera.register_filter("markdown", |text: &str, _: Kwargs, _: &State| to_html(text));
    // Square brackets would end a Markdown link's text, and a backslash would show in llms.txt.
    tera.register_filter("link_text", |text: &str, _: Kwargs, _: &State| {
        text.replace('[', "(").replace(']', ")")
    });
    tera.register_function("slot", |arguments: Kwargs, _: &State| {
        arguments.must_get::<&str>("name").map(Template::slot)
    });
    tera.add_raw_templates(templates)
        .map_err(|error| anyhow!("the theme has a faulty template: {error}"))?;
    Ok(tera)
}

/// Each file below a folder, by its path from there. A folder that does not exist has none.
pub fn files_under(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter(|_| folder.is_dir())
    {
        let entry = entry?;
        ensure!(
            !entry.file_type().is_symlink(),
            "{} is a link, which could publish a file from elsewhere; copy the file in",
            entry.path().display()
        );
        let is_clutter = entry
            .file_name()
            .to_str()
            .is_some_and(|name| name == ".DS_Store" || name.starts_with("._"));
        if entry.file_type().is_file() && !is_clutter {
            let bytes = fs::read(entry.path())
                .with_context(|| format!("cannot read {}", entry.path().display()))?;
            files.push((
                entry.relative_path().to_string_lossy().replace('\\', "/"),
                bytes,
            ));
        }
    }
    Ok(files)
}
