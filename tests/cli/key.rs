//! Signed requests, the key directory, and `key`.

use std::collections::BTreeSet;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::signature::{ED25519, UnparsedPublicKey};
use serde_json::{Value, json};
use testweb::{Reply, Request, Site};

use crate::support::{Served, Survey, publisher, run, wait_for};

const DIRECTORY: &str = "/.well-known/http-message-signatures-directory";
const PUBLIC_URL: &str = "--public-url=https://census.test";

fn signed_scan() -> Served {
    let moved =
        Site::new("moved.test").handle_otherwise(|it| Reply::redirect(&format!("https://open.test{}", it.path)));
    let survey = Survey::of([moved, publisher("open.test")]);
    survey.scan(&[PUBLIC_URL, "--channels=well-known,mcp"]);
    Served::start(survey, &[PUBLIC_URL])
}

fn public_keys(site: &Served) -> Vec<Value> {
    site.get(DIRECTORY).json()["keys"].as_array().unwrap().clone()
}

fn verifies(key: &Value, message: &str, signature: &str) -> bool {
    let key = UnparsedPublicKey::new(&ED25519, URL_SAFE_NO_PAD.decode(key["x"].as_str().unwrap()).unwrap());
    key.verify(message.as_bytes(), &STANDARD.decode(signature.trim()).unwrap()).is_ok()
}

fn is_signed_by(key: &Value, request: &Request) -> bool {
    let [authority, agent, input, signature] =
        ["host", "signature-agent", "signature-input", "signature"].map(|name| request.header(name).unwrap());
    let parameters = input.strip_prefix("sig1=").unwrap();
    let base =
        format!("\"@authority\": {authority}\n\"signature-agent\": {agent}\n\"@signature-params\": {parameters}");
    agent == "\"https://census.test\"" && verifies(key, &base, signature.split(':').nth(1).unwrap())
}

/// The one published key that has signed every request of a new scan.
fn signer_of_a_scan(site: &Served) -> Value {
    site.survey.web.clear_log();
    site.survey.try_scan(&["--detach"]).ok();
    wait_for("the scan", || site.survey.states().iter().all(|state| state == "complete"));
    let requests = site.survey.web.requests();
    public_keys(site).into_iter().find(|key| is_signed_by(key, &requests[requests.len() - 1])).unwrap()
}

#[test]
fn every_hop_of_a_scan_is_signed_by_the_published_key_and_no_check_is() {
    let site = signed_scan();
    let (keys, web) = (public_keys(&site), &site.survey.web);
    assert_eq!(BTreeSet::from_iter(web.requests().into_iter().map(|request| request.host)).len(), 2);
    assert!(keys.len() == 1 && web.requests().iter().all(|request| is_signed_by(&keys[0], request)));
    assert_eq!(site.get(DIRECTORY).header("content-type"), "application/http-message-signatures-directory+json");

    web.clear_log();
    site.check("moved.test");
    assert!(web.request_count() > 0 && web.requests().iter().all(|request| request.header("signature").is_none()));
}

#[test]
fn without_a_public_url_nothing_is_signed_and_the_contact_still_goes_out() {
    let survey = Survey::of([Site::new("alpha.test")]);
    survey.scan(&["--contact", "census@example.org"]);
    let agent = format!("skillcensus/{} (+mailto:census@example.org)", env!("CARGO_PKG_VERSION"));
    for request in survey.web.requests() {
        assert_eq!((request.header("user-agent"), request.header("signature")), (Some(&*agent), None));
    }
    assert_eq!(Served::start(survey, &[]).get(DIRECTORY).status, 404);
}

#[test]
fn commands_that_start_together_agree_on_one_key() {
    let survey = Survey::of([Site::new("alpha.test")]);
    let listings = std::thread::scope(|scope| {
        BTreeSet::from_iter(
            [(); 4].map(|()| scope.spawn(|| survey.census.run(["key"]).ok())).map(|it| it.join().unwrap()),
        )
    });
    assert_eq!(Vec::from_iter(listings.iter().map(|listing| listing.lines().count())), [1]);
}

#[test]
fn a_new_key_is_published_a_day_before_it_takes_over() {
    let site = signed_scan();
    let (first, census) = (public_keys(&site).remove(0), &site.survey.census);
    census.run(["key", "rotate"]).ok();
    assert!(census.run(["key", "rotate"]).ok().contains("takes over at"));
    let both = public_keys(&site);
    assert_eq!((both.len(), signer_of_a_scan(&site)), (2, first.clone()));
    assert!(verifies(&first, "a challenge", &census.run(["key", "sign", "a challenge"]).ok()));

    site.survey.sql("UPDATE signing_keys SET signs_from = signs_from - interval '1 day'");
    wait_for("the running worker to follow", || signer_of_a_scan(&site) == both[1]);
    assert_eq!(public_keys(&site), both);
    site.survey.sql("UPDATE signing_keys SET signs_from = signs_from - interval '1 hour'");
    assert_eq!(public_keys(&site), both[1..]);

    census.run(["key", "rotate", "--now"]).ok();
    let after_a_leak = public_keys(&site);
    assert!(after_a_leak.len() == 1 && !both.contains(&after_a_leak[0]) && site.survey.count("signing_keys") == 1);
}

#[test]
fn the_private_key_is_in_no_page_log_or_export() {
    let site = signed_scan();
    let scan = site.survey.try_scan(&[PUBLIC_URL, "--log", "trace"]);
    let census = &site.survey.census;
    census.run(["export", "--all", "--dir", "study"]).ok();
    let mut shown = vec![scan.stdout, scan.stderr, census.run(["key"]).ok(), census.run(["export"]).ok()];
    shown.extend([DIRECTORY, "/bot", "/scans/1", "/api/v1/scans/1", "/domains/open.test"].map(|path| site.page(path)));
    let files = std::fs::read_dir(census.path("study")).unwrap().map(|entry| entry.unwrap().path());
    let files = files.chain([census.path("serve.log")]).filter(|path| path.is_file());
    shown.extend(files.map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()));

    let [base64, hex] = ["base64", "hex"]
        .map(|form| site.survey.sql(&format!("SELECT encode(seed, '{form}') FROM signing_keys")).remove(0));
    let seed = STANDARD.decode(&base64).unwrap();
    for spelling in [base64, hex, URL_SAFE_NO_PAD.encode(&seed), format!("{seed:?}")] {
        assert!(shown.iter().all(|text| !text.contains(&spelling)));
    }
}

#[test]
#[ignore = "needs Node 22, and WEB_BOT_AUTH set to the folder of that npm package"]
fn cloudflares_library_verifies_the_requests_and_the_directory() {
    const SCRIPT: &str = r#"
        const { verify: verifyRequest } = require(process.env.WEB_BOT_AUTH + "/dist/index.js");
        const { verify: verifyAny } = require(process.env.WEB_BOT_AUTH + "/../http-message-sig");
        const verify = (message, verifier) => (message.response ? verifyAny : verifyRequest)(message, verifier);
        const { verifierFromJWK } = require(process.env.WEB_BOT_AUTH + "/dist/crypto.js");
        const { key, messages } = JSON.parse(process.argv[1]);
        verifierFromJWK(key).then(async (verifier) => {
            for (const message of messages) console.log(await verify(message, verifier).then(() => "good", () => "bad"));
        });"#;
    let site = signed_scan();
    let sent = |request: &Request, host: &str| json!({"method": request.method, "url": format!("https://{host}{}", request.path), "headers": request.headers});
    let (requests, directory) = (site.survey.web.requests(), site.get(DIRECTORY));
    let mut messages = Vec::from_iter(requests.iter().map(|request| sent(request, &request.host)));
    let headers =
        json!({"signature": directory.header("signature"), "signature-input": directory.header("signature-input")});
    for host in ["census.test", "impostor.test"] {
        let request = json!({"method": "GET", "url": format!("https://{host}{DIRECTORY}"), "headers": {}});
        messages.push(json!({"request": request, "response": {"status": 200, "headers": headers}}));
    }
    messages.push(sent(&requests[0], "impostor.test"));
    let input = json!({"key": public_keys(&site)[0], "messages": messages}).to_string();
    let verdicts = run(Command::new("node").args(["--eval", SCRIPT, &input])).ok();
    assert_eq!(verdicts, "good\n".repeat(requests.len() + 1) + "bad\nbad\n");
}
