//! Running the binary.

use std::process::{Command, Output};

use skillcensus_crawler::net::{Net, NetOptions};
use testweb::TestWeb;

/// The binary, deaf to the settings of whoever runs the tests.
pub(crate) fn skillcensus() -> Command {
    // .ci/try-archive names the binary from a release archive.
    let binary = std::env::var_os("INSTALLED_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_skillcensus").into());
    let mut command = Command::new(binary);
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text == "DATABASE_URL" || text.starts_with("SKILLCENSUS_") && text != "SKILLCENSUS_POSTGRES_BIN" {
            command.env_remove(name);
        }
    }
    // A command that was given no database must fail, not open the user's own.
    command.env("SKILLCENSUS_DATA_DIR", "/dev/null/no-database");
    // Most tests count requests or rows of the root alone. Those in `places` take the defaults.
    command.env("SKILLCENSUS_SUBDOMAINS", "none").env("SKILLCENSUS_PATHS", "none");
    command
}

/// What a finished command left.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    /// Its standard output, given that it succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Its standard error, given that it exited with `code`.
    #[track_caller]
    pub(crate) fn failed(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self.stderr
    }
}

pub(crate) fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// A client in this process that reaches `web` and nothing else.
pub(crate) fn net(web: &TestWeb) -> Net {
    let options = NetOptions {
        resolver: Some(web.resolver),
        ca_cert: Some(web.ca_cert()),
        allow_net: vec![testweb::ALLOWED.parse().unwrap()],
        https_port: Some(web.https_port),
        http_port: Some(web.http_port),
        ..NetOptions::default()
    };
    Net::new(options).unwrap()
}
