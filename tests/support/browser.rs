//! Drives a headless Chromium by its DevTools protocol, over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Chromium reads descriptor 3 and writes descriptor 4. Its sandbox cannot start as root.
const START: &str = "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --no-first-run --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1";

/// One tab. An exception, a logged error or a request for anything but the page fails the test.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    loads: u64,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", START])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: None, calls: 0, loads: 0, _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1360);
        browser
    }

    pub fn resize(&mut self, width: u32) {
        let size = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// `light` or `dark`.
    pub fn prefer(&mut self, scheme: &str) {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        self.call("Emulation.setEmulatedMedia", features);
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "`chromium` is missing, or has stopped");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        let details = &message["params"];
        match message["method"].as_str() {
            Some("Page.loadEventFired") => self.loads += 1,
            Some("Runtime.exceptionThrown" | "Page.javascriptDialogOpening") => panic!("{message}"),
            Some("Log.entryAdded") => assert_ne!(details["entry"]["level"], "error", "{message}"),
            Some("Network.requestWillBeSent") => {
                assert_eq!(details["type"], "Document", "{message}")
            }
            _ => {}
        }
        message
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": parameters});
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        let requests = self.process.stdin.as_mut().unwrap();
        requests.write_all(format!("{request}\0").as_bytes()).expect("`chromium` is running");
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{request}: {message}");
                return message["result"].take();
            }
        }
    }

    pub fn open(&mut self, page: &Path, view: &str) {
        // A change of the view alone would load nothing.
        for url in ["about:blank".to_owned(), format!("file://{}#{view}", page.display())] {
            let before = self.loads;
            self.call("Page.navigate", json!({"url": url}));
            while self.loads == before {
                self.receive();
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// Of each element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!(
            "[...document.querySelectorAll({})].map(own => own.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&all)).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    /// Waits until an expression is true, as it may be only after some frames.
    #[track_caller]
    pub fn expect(&mut self, condition: &str) {
        let wait = format!(
            "(async () => {{
                for (let frames = 0; frames < 600 && !({condition}); frames++) await new Promise(requestAnimationFrame);
                return {condition};
            }})()"
        );
        assert_eq!(self.evaluate(&wait), true, "{condition}");
    }

    /// Clicks the first element that matches and has the words.
    pub fn click(&mut self, selector: &str, words: &str) {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        self.evaluate(&format!(
            "{all}.find(own => own.textContent.includes({})).click()",
            json!(words)
        ));
        self.evaluate("new Promise(done => setTimeout(done))");
    }

    /// The last that has this label.
    fn control(label: &str) -> String {
        format!(
            "[...document.querySelectorAll({})].at(-1)",
            json!(format!("[aria-label='{label}']"))
        )
    }

    pub fn activate(&mut self, label: &str) {
        self.evaluate(&format!("{}.click()", Self::control(label)));
    }

    /// Chooses an option of the menu with that label.
    pub fn choose(&mut self, label: &str, position: usize) {
        let menu = Self::control(label);
        self.evaluate(&format!("Object.assign({menu}, {{selectedIndex: {position}}}).dispatchEvent(new Event('change'))"));
    }

    /// Types over what is in the box with that label.
    pub fn enter(&mut self, label: &str, text: &str) {
        self.evaluate(&format!("{0}.focus(); {0}.select()", Self::control(label)));
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press(&mut self, key: &str) {
        // The browser's own actions go by the code.
        let codes = [("Tab", 9), ("PageDown", 34), ("End", 35), ("Home", 36), ("ArrowDown", 40)];
        let code = codes.iter().find(|(name, _)| *name == key).map_or(0, |&(_, code)| code);
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code}),
            );
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe is closed.
        drop(self.process.stdin.take());
        _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        _ = self.process.wait();
    }
}
