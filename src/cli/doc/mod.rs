//! `doc`: one HTML file for a library, without scripts, that needs no server and no network.

mod abstraction;
mod domain;
mod html;
mod picture;
mod typestate;

use std::collections::{HashMap, HashSet};

use super::arguments::Doc;
use crate::abstraction::Abstraction;
use crate::base::diagnostic::count;
use crate::base::files;
use crate::base::source::Span;
use crate::driver::Compiler;
use crate::driver::doc::{Documented, Facts, Item, Kind, MARK};
use crate::logic::concrete::Type;
use abstraction::Tally;
use html::{code, escaped, prose, series, status};

/// The page for standard output, if that is where it goes.
pub(super) fn run(doc: &Doc, compiler: &mut Compiler) -> Option<String> {
    let output = doc.output.as_ref().map(|path| {
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder { path.join("index.html") } else { path.clone() }
    });
    if let Some(path) = &output {
        compiler.report(compiler.check_page_path(path, &doc.input.files))?;
    }
    let files = compiler.document(&doc.input.files)?;
    let page = Page::new(&files).html(doc.title.as_deref());
    let Some(path) = output else { return Some(page) };
    compiler.report(files::write(&path, page.as_bytes()));
    None
}

struct Page<'a> {
    files: &'a [Documented],
    /// By the place of its name, each item with its anchor.
    anchors: HashMap<Span, (&'a Item, String)>,
    /// For each definition, the proved ones that are made from it.
    instances: HashMap<Span, Vec<Span>>,
}

impl<'a> Page<'a> {
    fn new(files: &'a [Documented]) -> Self {
        let mut page = Self { files, anchors: HashMap::new(), instances: HashMap::new() };
        let mut taken = HashSet::new();
        for item in files.iter().flat_map(|file| &file.items) {
            let name = &item.written.name;
            let plain = format!("{}.{}", item.written.kind.keyword(), escaped(&name.text));
            let numbered = (2..).map(|number| format!("{plain}-{number}"));
            let anchor =
                [plain.clone()].into_iter().chain(numbered).find(|one| taken.insert(one.clone()));
            page.anchors.insert(name.span, (item, anchor.expect("numbers do not run out")));
            if matches!(item.facts, Facts::Tabulated(_) | Facts::Domain(..) | Facts::Tried(_)) {
                for &ancestor in &item.ancestors {
                    page.instances.entry(ancestor).or_default().push(name.span);
                }
            }
        }
        page
    }

    fn items(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.files.iter().flat_map(|file| &file.items)
    }

    /// `None` if the definition is not on the page.
    fn link(&self, name: Span) -> Option<String> {
        let (item, anchor) = self.anchors.get(&name)?;
        Some(format!("<a href=\"#{anchor}\">{}</a>", code(&item.written.name.text)))
    }

    fn html(&self, title: Option<&str>) -> String {
        let names = Vec::from_iter(self.files.iter().map(|file| &*file.name));
        let title = escaped(&title.map_or_else(|| names.join(", "), str::to_owned));
        let (style, contents, overview) =
            (include_str!("style.css"), self.contents(), self.overview());
        let files = String::from_iter(self.files.iter().map(|file| self.file(file)));
        format!(
            "{MARK}\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n\
             <header>\n<h1>{title}</h1>\n{overview}</header>\n\
             <nav aria-label=\"Contents\">\n{contents}</nav>\n<main>\n{files}</main>\n</html>\n"
        )
    }

    fn contents(&self) -> String {
        let of_file = |file: &Documented| {
            let links = file.items.iter().filter_map(|item| self.link(item.written.name.span));
            let links = String::from_iter(links.map(|link| format!("<li>{link}\n")));
            format!("<p>{}</p>\n<ul>\n{links}</ul>\n", escaped(&file.name))
        };
        self.files.iter().map(of_file).collect()
    }

    fn overview(&self) -> String {
        let number =
            |is_meant: &dyn Fn(&Item) -> bool| self.items().filter(|item| is_meant(item)).count();
        let tables = self.items().filter_map(|item| match &item.facts {
            Facts::Tabulated(found) => Some(found),
            _ => None,
        });
        let tally = Tally::of(tables.flat_map(|found| found.precision.iter().flatten()));
        let proved = [
            (number(&|item| matches!(item.facts, Facts::Tabulated(_))), "abstraction"),
            (number(&|item| matches!(item.facts, Facts::Domain(..))), "domain"),
            (number(&|item| matches!(item.facts, Facts::Tried(_))), "generic definition"),
        ];
        let proved = proved.into_iter().filter(|&(number, _)| number > 0);
        let proved = series(proved.map(|(number, noun)| count(number, noun)));
        let mut html = String::new();
        if !proved.is_empty() {
            let cells = (tally.cells() > 0).then(|| format!(" The tables have {tally}."));
            html +=
                &status("proved", "Proved:", &format!("{proved}.{}", cells.unwrap_or_default()));
        }
        let mut list = |class, lead, is_meant: &dyn Fn(&Item) -> bool| {
            let items = self.items().filter(|item| is_meant(item));
            let links = series(items.filter_map(|item| self.link(item.written.name.span)));
            html.extend((!links.is_empty()).then(|| status(class, lead, &format!("{links}."))));
        };
        let is_generic = |item: &Item| matches!(item.facts, Facts::Generic { .. });
        list("open", "Generic, and not proved in general:", &|item| {
            is_generic(item) && self.is_used(item)
        });
        list("open", "Not proved, for want of an instance:", &|item| {
            is_generic(item) && !self.is_used(item)
        });
        list("assumed", "Models that are assumed:", &|item| item.written.kind == Kind::Model);
        list(
            "assumed",
            "Resting on a model:",
            &|item| matches!(&item.facts, Facts::Tabulated(found) if found.line.is_none()),
        );
        html.extend((tally.cells() > 0).then(abstraction::legend));
        html
    }

    fn is_used(&self, item: &Item) -> bool {
        matches!(item.facts, Facts::Generic { is_used: true })
            || self.instances.contains_key(&item.written.name.span)
    }

    fn file(&self, file: &Documented) -> String {
        let mut html = format!("<h2>{}</h2>\n", escaped(&file.name));
        if !file.imports.is_empty() {
            html += &format!(
                "<p>It imports {}.</p>\n",
                series(file.imports.iter().map(|path| code(path)))
            );
        }
        html.extend(file.items.iter().map(|item| self.section(file, item)));
        html
    }

    fn section(&self, file: &Documented, item: &Item) -> String {
        let (written, unit) = (&item.written, &file.unit);
        let (_, anchor) = &self.anchors[&written.name.span];
        // An instance without a comment has that of its definition.
        let (inherited, facts) = match &item.facts {
            Facts::Tabulated(found) => {
                let own = &unit.abstractions[found.position];
                let model = item.model.and_then(|model| self.link(model));
                let model = model.unwrap_or_else(|| code(&own.domain.type_name));
                (own.doc.as_deref(), abstraction::body(own, found, anchor, &model))
            }
            Facts::Domain(id, assessments) => (
                unit.domains.all[*id].doc.as_deref(),
                domain::body(&unit.domains, *id, assessments, anchor),
            ),
            Facts::Model(position) => (None, model(&unit.abstractions[*position])),
            Facts::Tried(types) => (None, tried(types)),
            Facts::Generic { .. } => (None, self.generic(item)),
            Facts::Typestate(found) => (found.doc.as_deref(), typestate::body(found)),
            Facts::Stated if written.kind == Kind::Property => {
                let advice = "<code>basl verify</code> decides whether it is true of one.";
                (None, status("open", "A claim about programs.", advice))
            }
            Facts::Stated => (None, String::new()),
        };
        let mut html = prose(written.doc.as_deref().or(inherited));
        let ancestors = series(item.ancestors.iter().filter_map(|&name| self.link(name)));
        html.extend((!ancestors.is_empty()).then(|| format!("<p>Made from {ancestors}.</p>\n")));
        let source = written
            .source
            .as_ref()
            .map(|source| format!("<pre tabindex=\"0\">{}</pre>", escaped(source)));
        // A line says much, and takes no more room than what would hide it.
        let (brief, long) = match source {
            Some(source) if source.contains('\n') => {
                (String::new(), format!("<details><summary>Source</summary>{source}</details>\n"))
            }
            source => (source.unwrap_or_default(), String::new()),
        };
        format!(
            "<section id=\"{anchor}\">\n<h3><span class=\"quiet\">{}</span> <a href=\"#{anchor}\">{}</a></h3>\n\
             {brief}{html}{facts}{long}</section>\n",
            written.kind.keyword(),
            escaped(&written.signature),
        )
    }

    fn generic(&self, item: &Item) -> String {
        let instances = self.instances.get(&item.written.name.span).into_iter().flatten();
        let instances = series(instances.filter_map(|&name| self.link(name)));
        let others = match item.written.kind {
            Kind::Abstraction => {
                "That leaves out rules that an instance replaces, and the rules of a product's factors. \
                 Any other instance is proved when it is made."
            }
            _ => "Any other instance is proved when it is made.",
        };
        match (self.is_used(item), instances.is_empty()) {
            (false, _) => status(
                "open",
                "Not proved.",
                "These files have no instance of it. Each instance is proved when it is made.",
            ),
            (true, true) => status(
                "open",
                "Not proved in general.",
                &format!("It is proved only as far as other definitions use it. {others}"),
            ),
            (true, false) => status(
                "open",
                "Not proved in general.",
                &format!("It is proved only as part of {instances}. {others}"),
            ),
        }
    }
}

fn tried(types: &[String]) -> String {
    let claim =
        format!("What is written holds on {}.", series(types.iter().map(|name| code(name))));
    let has_model = types.iter().any(|name| Type::named(name).is_none());
    let assumption = has_model
        .then(|| status("assumed", "Assumed.", "Each model among those is true of its class."));
    status("proved", &format!("Proved on {}.", count(types.len(), "type")), &claim)
        + &assumption.unwrap_or_default()
}

fn model(stand_in: &Abstraction) -> String {
    let claim = "basl cannot know that it is true of the real class. It has proved only that each method always has \
                 a case, and keeps the invariant.";
    let fields = stand_in.domain.fields.iter().map(|(name, ty)| code(&format!("{name}: {ty}")));
    let fields = Some(series(fields)).filter(|fields| !fields.is_empty());
    let fields =
        fields.map(|fields| format!("<p>An object has {fields}.</p>\n")).unwrap_or_default();
    let rows = stand_in.operations.iter().map(|written| {
        let method = &written.operation;
        format!(
            "{}<td>{}",
            html::row_heading(&code(&method.spell(&method.parameters))),
            prose(method.doc.as_deref())
        )
    });
    status("assumed", "Assumed.", claim)
        + &fields
        + &html::table("methods", ["Method", "Meaning"], rows)
}
