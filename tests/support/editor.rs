//! Speaks to `basl lsp` as an editor does. It counts positions by itself, with no code of the server's.

use std::collections::VecDeque;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// The offset at which each line begins.
fn line_starts(text: &str) -> Vec<usize> {
    let breaks =
        text.match_indices(['\r', '\n']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect()
}

pub fn position(text: &str, offset: usize) -> Value {
    let starts = line_starts(text);
    let line = starts.iter().rposition(|&start| start <= offset).unwrap();
    json!({"line": line, "character": text[starts[line]..offset].encode_utf16().count()})
}

/// The position must be in the text, and not within a character or a line break.
pub fn offset(text: &str, position: &Value) -> usize {
    let start = line_starts(text)[position["line"].as_u64().unwrap() as usize];
    let line = text[start..].split(['\r', '\n']).next().unwrap();
    let units = Vec::from_iter(line.encode_utf16());
    start
        + String::from_utf16(&units[..position["character"].as_u64().unwrap() as usize])
            .unwrap()
            .len()
}

pub fn covered<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &Value) -> String {
    let ends = |edit: &Value| ["start", "end"].map(|end| offset(text, &edit["range"][end]));
    let mut edits = Vec::from_iter(edits.as_array().unwrap().iter().map(|edit| (ends(edit), edit)));
    edits.sort_by_key(|&(ends, _)| ends);
    let (mut edited, mut done) = (String::new(), 0);
    for ([start, end], edit) in edits {
        edited.extend([&text[done..start], edit["newText"].as_str().unwrap()]);
        done = end;
    }
    edited + &text[done..]
}

/// What the server has published of one version of a document.
#[derive(Debug)]
pub struct Published {
    pub diagnostics: Vec<Value>,
    pub verdict: String,
}

impl Published {
    pub fn codes(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|found| found["code"].as_str().unwrap()).collect()
    }
}

pub struct Editor {
    pub server: Child,
    pub capabilities: Value,
    /// The server's notifications and requests that no one has waited for yet.
    pub unread: VecDeque<(String, Value)>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    folder: PathBuf,
    /// Counts both requests and versions.
    count: i32,
}

impl Editor {
    /// The workspace is the command's folder.
    pub fn start(mut command: Command, capabilities: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let folder = command.get_current_dir().unwrap().to_owned();
        let mut editor = Self {
            server,
            capabilities: Value::Null,
            unread: VecDeque::new(),
            input,
            output,
            folder,
            count: 0,
        };
        let greeting =
            json!({"processId": null, "rootUri": editor.uri(""), "capabilities": capabilities});
        editor.capabilities =
            editor.request("initialize", greeting).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.to_owned()
        } else {
            Uri::from_file_path(self.folder.join(name)).unwrap().into()
        }
    }

    pub fn path(uri: &Value) -> PathBuf {
        uri.as_str().unwrap().parse::<Uri>().unwrap().to_file_path().unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.to_owned(), params))
            .write(&mut self.input)
            .unwrap();
        self.count
    }

    /// Reads one message, and gives it if it is a response.
    fn read(&mut self) -> Option<lsp_server::Response> {
        match Message::read(&mut self.output).unwrap().expect("the server is running") {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { method, params })
            | Message::Request(Request { method, params, .. }) => {
                self.unread.push_back((method, params));
            }
        }
        None
    }

    /// An error is its code and its message.
    pub fn response(&mut self, id: i32) -> Result<Value, (i32, String)> {
        let response = std::iter::repeat_with(|| self.read()).flatten().next().unwrap();
        assert_eq!(response.id, id.into());
        response.response_result.map_err(|error| (error.code, error.message))
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, (i32, String)> {
        let id = self.send_request(method, params);
        self.response(id)
    }

    /// A request about a document, with more parameters.
    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        mut params: Value,
    ) -> Result<Value, (i32, String)> {
        params["textDocument"] = json!({"uri": self.uri(name)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Gives the version.
    pub fn open(&mut self, name: &str, text: &str) -> i32 {
        self.count += 1;
        let language = Path::new(name).extension().map_or("basl", |found| found.to_str().unwrap());
        let document = json!({"uri": self.uri(name), "languageId": language, "version": self.count, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.count
    }

    pub fn change(&mut self, name: &str, changes: Value) -> i32 {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
        self.count
    }

    pub fn replace(&mut self, name: &str, text: &str) -> i32 {
        self.change(name, json!([{"text": text}]))
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// Takes the first message that is wanted, and drops the earlier ones about its document.
    pub fn wait(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) =
                self.unread.iter().position(|(found, params)| found == method && is_wanted(params))
            {
                let (_, params) = self.unread.remove(at).unwrap();
                let mut earlier = (0..).map(|position| position < at);
                self.unread
                    .retain(|(_, other)| !earlier.next().unwrap() || other["uri"] != params["uri"]);
                return params;
            }
            assert!(self.read().is_none(), "nothing was asked");
        }
    }

    /// The next diagnostics of this version.
    pub fn published(&mut self, name: &str, version: i32) -> Published {
        let uri = self.uri(name);
        let is_wanted = |params: &Value| params["uri"] == uri && params["version"] == version;
        let diagnostics =
            self.wait("textDocument/publishDiagnostics", is_wanted)["diagnostics"].take();
        let verdict = self.wait("basl/verdict", is_wanted)["verdict"].as_str().unwrap().to_owned();
        Published { diagnostics: serde_json::from_value(diagnostics).unwrap(), verdict }
    }

    /// The diagnostics that come with the next verdict.
    pub fn decided(&mut self, name: &str, version: i32) -> Published {
        std::iter::repeat_with(|| self.published(name, version))
            .find(|found| found.verdict != "proving")
            .unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
