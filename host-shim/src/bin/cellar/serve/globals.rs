//! The methods `globals.*`.

use std::path::PathBuf;

use cellar::{Error, Global, Globals};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::Answer;
use super::params::{Choice, parse};
use crate::wire::RpcError;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    entry: Global,
    version: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Enable {
    id: String,
    enabled: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Remove {
    id: String,
    version: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Import {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Context {
    #[serde(default)]
    globals: Choice,
}

pub fn dispatch(globals: &Globals, method: &str, params: Option<&RawValue>, answer: Answer) -> Result<(), RpcError> {
    match method {
        "globals.list" => {
            let path = globals.path().to_string_lossy().into_owned();
            answer.send_later(globals.list(), move |entries| Ok(json!({ "path": path, "entries": entries? })));
        }
        "globals.check" => answer.send_later(globals.check(parse::<Save>(params)?.entry), |report| report),
        "globals.save" => {
            let Save { entry, version } = parse(params)?;
            answer.send_later(globals.save(entry, version), |outcome| outcome);
        }
        "globals.enable" => {
            let Enable { id, enabled } = parse(params)?;
            answer.send_later(globals.enable(id, enabled), |outcome| outcome);
        }
        "globals.remove" => {
            let Remove { id, version } = parse(params)?;
            answer.send_later(globals.remove(id, version), |removed| match removed {
                Err(Error::NoSuchGlobal(_)) => Ok(json!({ "removed": false, "conflict": false })),
                removed => removed.map(|removed| json!({ "removed": removed, "conflict": !removed })),
            });
        }
        "globals.import" => {
            answer.send_later(globals.import(parse::<Import>(params)?.path), |count| Ok(json!({ "imported": count? })));
        }
        "globals.context" => answer.send_later(globals.context(parse::<Context>(params)?.globals.0), |context| context),
        _ => return Err(RpcError::method(method)),
    }
    Ok(())
}
