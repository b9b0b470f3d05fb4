//! What the editor has open. A worker gets a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent, Uri};
use serde::{Deserialize, Serialize};

use super::findings::Finding;
use super::places::Lines;
use crate::base::files;
use crate::base::source::end_lines_with_line_feeds;
use crate::driver::{Options, Unsaved};
use crate::logic::solver::Cache;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Workspace {
    pub documents: BTreeMap<Uri, Document>,
    /// Where files that import an open one are sought.
    pub folders: Vec<Uri>,
    /// Whether the editor asks for the edit of a quick fix only once that is chosen.
    pub resolves_fixes: bool,
    /// A worker has the same command line as its server.
    #[serde(skip)]
    pub options: Options,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Document {
    pub language: String,
    pub version: i32,
    pub text: Arc<str>,
    /// Where the last edit began.
    pub edited_at: usize,
    /// What is known of this version so far.
    pub findings: Vec<Finding>,
}

impl Document {
    pub fn apply(&mut self, changes: Vec<TextDocumentContentChangeEvent>) {
        let mut text = self.text.to_string();
        for change in changes {
            match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                    text = whole.text
                }
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let range = Lines::new(&end_lines_with_line_feeds(&text)).offsets(part.range);
                    text.replace_range(range, &part.text);
                }
            }
        }
        self.edited_at =
            self.text.bytes().zip(text.bytes()).take_while(|(old, new)| old == new).count();
        self.text = text.into();
    }
}

impl Workspace {
    /// A document that is no file gets a name that tells its language.
    pub fn path(&self, uri: &Uri) -> PathBuf {
        let language = self.documents.get(uri).map_or("basl", |document| &document.language);
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        path.unwrap_or_else(|| format!("{uri}.{language}").into())
    }

    pub fn real_path(&self, uri: &Uri) -> PathBuf {
        files::real_path(&self.path(uri))
    }

    /// The document that has a file. Through links, several may: then the one with this very path.
    pub fn document(&self, path: &Path) -> Option<(&Uri, &Document)> {
        let real = files::real_path(path);
        let open = self.documents.iter().filter(|(uri, _)| self.real_path(uri) == real);
        open.max_by_key(|(uri, _)| self.path(uri) == path)
    }

    /// As the editor spells it, if the file is open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.document(path).map(|(uri, _)| uri.clone());
        open.or_else(|| Uri::from_file_path(files::real_path(path)).ok())
    }

    pub fn unsaved(&self) -> Unsaved {
        self.documents
            .iter()
            .map(|(uri, open)| (self.real_path(uri), Arc::clone(&open.text)))
            .collect()
    }

    /// For a run on a file, which reads the open documents in place of what is on disk.
    pub fn options(&self, path: &Path) -> Options {
        let mut unsaved = self.unsaved();
        unsaved.extend(
            self.document(path).map(|(_, own)| (files::real_path(path), Arc::clone(&own.text))),
        );
        Options { unsaved, ..self.options.clone() }
    }

    pub fn cache_folder(&self) -> &Path {
        self.options.cache.as_ref().map(Cache::folder).expect("a server has a cache")
    }

    /// Where the standard library is written out, for the editor to open.
    pub fn standard_folder(&self) -> PathBuf {
        self.cache_folder().join("standard")
    }

    pub fn is_standard(&self, path: &Path) -> bool {
        files::real_path(path).starts_with(files::real_path(&self.standard_folder()))
    }
}
