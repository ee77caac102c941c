//! What an MCP server's answer amounts to.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use crate::model::{Body, Failure, FailureKind, Fetch};
use crate::rules::wording::clip;
use crate::rules::{Answer, answer};

pub(crate) const UNKNOWN_METHOD: i64 = -32601;
/// A parsed value takes many times the bytes of its text.
pub(crate) const MAX_JSON_VALUES: usize = 300_000;
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(crate) enum RpcReply {
    Result(Value),
    /// The `error` object.
    Error(Value),
    /// An HTTP answer, with this status, that is no JSON-RPC.
    Foreign(u16),
    Unobserved(Failure),
}

pub(crate) fn reply(fetch: &Fetch) -> RpcReply {
    let status = fetch.status().unwrap_or(0);
    if let Answer::Unobserved(failure) = answer(fetch)
        && (failure.kind != FailureKind::ServerError || !(200..500).contains(&status))
    {
        return RpcReply::Unobserved(failure);
    }
    let mut message = match parse_json(fetch.bytes()) {
        Err(failure) => return RpcReply::Unobserved(failure),
        Ok(message @ Value::Object(_)) => message,
        Ok(_) => return RpcReply::Foreign(status),
    };
    match (message["result"].take(), message["error"].take()) {
        (result @ Value::Object(_), _) => match result["resultType"].as_str() {
            None | Some("complete") => RpcReply::Result(result),
            Some(other) => {
                RpcReply::Unobserved(FailureKind::ServerError.because(format!("its resultType is {}", clip(other, 40))))
            }
        },
        (_, error) if error["code"].is_i64() => RpcReply::Error(error),
        _ => RpcReply::Foreign(status),
    }
}

/// About how many values a JSON text has, without parsing it.
pub(crate) fn count_values(bytes: &[u8]) -> usize {
    let (mut in_string, mut is_escaped, mut values) = (false, false, 0);
    for byte in bytes {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}

/// Null if it is no JSON.
pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, Failure> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if matches!(bytes.trim_ascii_start(), [b'{' | b'[', ..]) && count_values(bytes) > MAX_JSON_VALUES {
        return Err(FailureKind::TooLarge.because(format!("it is over our limit of {MAX_JSON_VALUES} JSON values")));
    }
    Ok(serde_json::from_slice(bytes).unwrap_or_default())
}

impl RpcReply {
    pub(crate) fn result(self) -> Option<Value> {
        if let Self::Result(result) = self { Some(result) } else { None }
    }

    pub(crate) fn error_code(&self) -> Option<i64> {
        if let Self::Error(error) = self { error["code"].as_i64() } else { None }
    }

    /// Why it is no result.
    pub(super) fn failure(&self) -> Failure {
        match self {
            Self::Unobserved(failure) => failure.clone(),
            Self::Error(error) => {
                let message = clip(error["message"].as_str().unwrap_or_default(), 100);
                FailureKind::ServerError.because(format!("it answered with error {} ({message})", error["code"]))
            }
            Self::Foreign(status) => {
                FailureKind::ServerError.because(format!("it answered {status} with no JSON-RPC reply"))
            }
            Self::Result(result) => FailureKind::ServerError.because(match result["protocolVersion"].as_str() {
                Some(version) => format!("it speaks protocol version {}, which we do not", clip(version, 40)),
                None => "its result is not what was asked for".to_owned(),
            }),
        }
    }

    /// The bytes of `uri` in the result of `resources/read`.
    pub(crate) fn content(&self, uri: &str) -> Option<Body> {
        let Self::Result(result) = self else { return None };
        let items = result["contents"].as_array()?;
        // Some servers normalise the URI that they echo.
        let item = items.iter().find(|item| item["uri"] == uri).or(items.first().filter(|_| items.len() == 1))?;
        // Some serialisers write the unused one of the two fields as an empty string.
        match item["text"].as_str().filter(|text| !text.is_empty() || !item["blob"].is_string()) {
            Some(text) => Some(Body::new(text.to_owned())),
            None => BASE64.decode(item["blob"].as_str()?).ok().map(Body::new),
        }
    }
}
