//! Adds a tool, runs cells, and reopens the session: `cargo run --release --example embed`.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use cellar::{Access, Cell, Cellar, Options, Session, Toolbox};
use serde::Deserialize;

#[derive(Deserialize)]
struct Lookup {
    item: String,
}

fn price(Lookup { item }: Lookup) -> Result<u32, String> {
    match &*item {
        "tea" => Ok(3),
        "cake" => Ok(5),
        _ => Err(format!("there is no {item}")),
    }
}

/// The cell's result as JSON, or its diagnostic.
fn run(session: &Session, code: &str) -> Result<String, Box<dyn Error>> {
    let tools = Toolbox::default().with("price", "The price of an item", price);
    let options = Options { tools: Some(Arc::new(tools)), access: Access::Isolated, ..Options::default() };
    let result = session.run(Cell { options, ..Cell::new(code) }).wait()?;
    match result.error {
        Some(error) => Err(error.message.into()),
        None => Ok(result.value.map(|json| json.to_string()).unwrap_or_default()),
    }
}

fn shop(home: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let session = Cellar::builder().home(home).build()?.session("shop");
    run(&session, "let total = 0; const buy = async (item: string) => total += await tools.price({ item })")?;
    let first = run(&session, "await buy('tea')")?;
    drop(session);

    // The closure and its variable come back from disk. No cell runs again.
    let session = Cellar::builder().home(home).build()?.session("shop");
    let second = run(&session, "await buy('cake')")?;
    let refused = run(&session, "await buy('soup').catch(error => error.message)")?;
    Ok(vec![first, second, refused])
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", shop(tempfile::tempdir()?.path())?.join("\n"));
    Ok(())
}

#[test]
fn the_total_outlives_the_first_handle() -> Result<(), Box<dyn Error>> {
    assert_eq!(shop(tempfile::tempdir()?.path())?, ["3", "8", "\"there is no soup\""]);
    Ok(())
}
