//! The terminal's colours.

use cellar::{Binding, Token, TokenKind};
use nu_ansi_term::{Color, Style};
use reedline::StyledText;

fn paint(style: Style, text: &str, has_colours: bool) -> String {
    if has_colours && !text.is_empty() { style.paint(text).to_string() } else { text.to_owned() }
}

pub fn source(text: &str, tokens: &[Token]) -> StyledText {
    let mut styled = StyledText::new();
    let mut at = 0;
    for token in tokens {
        let (start, end) = (token.start as usize, token.end as usize);
        let style = match token.kind {
            TokenKind::Keyword => Color::Magenta.normal(),
            TokenKind::String => Color::Green.normal(),
            TokenKind::Number => Color::Yellow.normal(),
            TokenKind::Comment => Style::new().dimmed(),
        };
        let Some((before, inside)) = text.get(at..start).zip(text.get(start..end)) else { break };
        styled.push((Style::new(), before.to_owned()));
        styled.push((style, inside.to_owned()));
        at = end;
    }
    styled.push((Style::new(), text[at..].to_owned()));
    styled
}

/// The headline and the caret in red, and the frame's gutter and the labels dimmed.
pub fn diagnostic(message: &str, has_colours: bool) -> String {
    let (red, dim) = (Color::Red.bold(), Style::new().dimmed());
    let colour = |(index, line): (usize, &str)| {
        let gutter = line.split_once('|').filter(|(gutter, _)| gutter.trim().chars().all(|c| c.is_ascii_digit()));
        let (head, style, rest_style) = match gutter {
            _ if index == 0 => (line.find("]: ").map_or(0, |end| end + 1), red, Style::new().bold()),
            Some((gutter, code)) => (gutter.len() + 1, dim, if code.trim() == "^" { red } else { Style::new() }),
            None if line.starts_with("help: ") => ("help:".len(), Color::Cyan.bold(), Style::new()),
            None if [" --> ", "phase: ", "state: "].iter().any(|label| line.starts_with(label)) => (0, dim, dim),
            None => (0, dim, Style::new()),
        };
        paint(style, &line[..head], has_colours) + &paint(rest_style, &line[head..], has_colours) + "\n"
    };
    message.lines().enumerate().map(colour).collect()
}

pub fn binding(binding: &Binding, has_colours: bool) -> String {
    let kind = paint(Style::new().dimmed(), &format!("{:8}", binding.kind.name()), has_colours);
    format!("{kind} {} = {}\n", paint(Style::new().bold(), &binding.name, has_colours), binding.preview)
}
