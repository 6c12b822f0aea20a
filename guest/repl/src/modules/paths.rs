//! Paths as strings. The standard library's follow the guest's platform, not the host's.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// The length of `/`, `C:\` or `\\` at the start of a path. 0 for a relative path.
fn root_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'\\', b'\\', ..] => 2,
        [b'/', ..] => 1,
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
}

/// The separators that an absolute path may hold, the usual one first.
fn separators(path: &str) -> &'static [char] {
    if root_len(path) > 1 { &['\\', '/'] } else { &['/'] }
}

pub fn is_absolute(path: &str) -> bool {
    root_len(path) > 0
}

pub fn is_relative(specifier: &str) -> bool {
    let rest = specifier.strip_prefix("..").or_else(|| specifier.strip_prefix('.'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
}

/// `path` from the absolute `folder`, with no `.` or `..` left.
pub fn join(folder: &str, path: &str) -> String {
    let whole = if is_absolute(path) { path.to_owned() } else { format!("{folder}/{path}") };
    let (root, rest) = whole.split_at(root_len(&whole));
    let mut parts = Vec::new();
    for part in rest.split(separators(root)) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    root.to_owned() + &parts.join(&separators(root)[0].to_string())
}

pub fn parent(path: &str) -> Option<&str> {
    let root = root_len(path);
    (path.len() > root).then(|| &path[..path.rfind(separators(path)).unwrap_or(0).max(root)])
}

pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| parent(folder))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(separators(path)).next().unwrap_or(path)
}

pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

pub fn is_in_node_modules(path: &str) -> bool {
    path.split(separators(path)).any(|part| part == "node_modules")
}

pub fn to_url(path: &str) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'#')
        .add(b'%')
        .add(b'<')
        .add(b'>')
        .add(b'?')
        .add(b'\\')
        .add(b'`')
        .add(b'{')
        .add(b'}');
    let (scheme, path) = match root_len(path) {
        3 => ("file:///", path.replace('\\', "/")),
        2 => ("file:", path.replace('\\', "/")),
        _ => ("file://", path.to_owned()),
    };
    format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED))
}

/// Splits a specifier that is a URL, or relative to one, into its path and its `?query#fragment`.
pub fn from_url(specifier: &str) -> (String, &str) {
    let (path, suffix) = specifier.split_at(specifier.find(['?', '#']).unwrap_or(specifier.len()));
    let path = path.strip_prefix("file://").map_or(path, |path| {
        let path = path.strip_prefix("localhost").unwrap_or(path);
        path.get(1..).filter(|windows| root_len(windows) == 3).unwrap_or(path)
    });
    (percent_decode_str(path).decode_utf8_lossy().into_owned(), suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_path_join_and_round_trip_through_urls() {
        for (folder, path, joined, url) in [
            ("/a/b", "../中 c#.js", "/a/中 c#.js", "file:///a/%E4%B8%AD%20c%23.js"),
            ("/", "../../x\\y", "/x\\y", "file:///x%5Cy"),
            ("C:\\a\\b", "./../c/d.js", "C:\\a\\c\\d.js", "file:///C:/a/c/d.js"),
        ] {
            assert_eq!(join(folder, path), joined);
            assert_eq!(to_url(joined), url);
            assert_eq!(join("/", &from_url(url).0).replace('/', "\\"), joined.replace('/', "\\"));
        }
        assert_eq!(ancestors("C:\\a\\b").collect::<Vec<_>>(), ["C:\\a\\b", "C:\\a", "C:\\"]);
        assert_eq!(ancestors("/a").collect::<Vec<_>>(), ["/a", "/"]);
    }
}
