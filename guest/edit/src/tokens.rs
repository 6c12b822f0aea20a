//! What to colour in a line that is being typed. A parser's lexer would give up at its first fault.

use cellar_abi::edit::{Token, TokenKind};

const CONTEXTUAL_KEYWORDS: [&str; 8] = ["as", "async", "from", "namespace", "of", "type", "undefined", "using"];

fn is_word_part(c: char) -> bool {
    oxc_syntax::identifier::is_identifier_part(c)
}

/// The length of the literal that `text` starts with. One that is not closed ends with the line or text.
fn quoted(text: &str, quote: char) -> usize {
    let (mut escaped, mut in_class) = (false, false);
    for (at, c) in text.char_indices().skip(1) {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '[' | ']' if quote == '/' => in_class = c == '[',
            '\n' if quote != '`' => return at,
            _ if c == quote && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

pub fn tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut previous, mut follows_value) = (0, ' ', false);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let (len, kind) = match first {
            '/' if rest.starts_with("//") => (until(|c| c == '\n'), Some(TokenKind::Comment)),
            '/' if rest.starts_with("/*") => {
                (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), Some(TokenKind::Comment))
            }
            '/' if follows_value => (1, None),
            '/' | '\'' | '"' | '`' => (quoted(rest, first), Some(TokenKind::String)),
            '0'..='9' => (until(|c| !is_word_part(c) && c != '.'), Some(TokenKind::Number)),
            _ if is_word_part(first) => {
                let word = &rest[..until(|c| !is_word_part(c))];
                let is_keyword = oxc_syntax::keyword::is_reserved_keyword(word) || CONTEXTUAL_KEYWORDS.contains(&word);
                (word.len(), (is_keyword && previous != '.').then_some(TokenKind::Keyword))
            }
            _ => (first.len_utf8(), None),
        };
        tokens.extend(kind.map(|kind| Token { kind, start: at as u32, end: (at + len) as u32 }));
        if !first.is_whitespace() && kind != Some(TokenKind::Comment) {
            follows_value = match kind {
                Some(TokenKind::Keyword) => rest.starts_with("this"),
                Some(_) => true,
                None => is_word_part(first) || matches!(first, ')' | ']' | '}'),
            };
            previous = first;
        }
        at += len;
    }
    tokens
}
