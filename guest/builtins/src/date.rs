//! The spellings of a date that V8 takes: ISO 8601 and, where that ends, words and numbers in almost any order.

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number {
        value: i64,
        digits: usize,
    },
    /// Its first three letters in lower case, and whether it has more.
    Word([u8; 3], bool),
    Symbol(char),
    Space,
    /// A remark in parentheses.
    Other,
    End,
}

use Token::{End, Number, Space, Symbol, Word};

const MONTHS: [&[u8; 3]; 12] =
    [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"];
const Z: Token = Word(*b"z\0\0", false);

fn zone_hours(word: &[u8; 3]) -> Option<i64> {
    match word {
        b"ut\0" | b"utc" | b"z\0\0" | b"gmt" => Some(0),
        b"edt" => Some(-4),
        b"est" | b"cdt" => Some(-5),
        b"cst" | b"mdt" => Some(-6),
        b"mst" | b"pdt" => Some(-7),
        b"pst" => Some(-8),
        _ => None,
    }
}

/// The tokens, last first.
fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|next| !belongs(next)).unwrap_or(rest.len());
        let (token, length) = match first {
            '0'..='9' => {
                let digits = run(|next| next.is_ascii_digit());
                let significant = rest[..digits].trim_start_matches('0').bytes().take(9);
                (
                    Number { value: significant.fold(0, |value, digit| value * 10 + i64::from(digit - b'0')), digits },
                    digits,
                )
            }
            '(' => {
                let mut depth = 0;
                let end = rest.find(|next| {
                    depth += i32::from(next == '(') - i32::from(next == ')');
                    depth == 0
                });
                (Token::Other, end.map_or(rest.len(), |end| end + 1))
            }
            _ if first.is_whitespace() || first == '\u{feff}' => (Space, first.len_utf8()),
            'A'.. => {
                let length = run(|next| next >= 'A' && !next.is_whitespace());
                let letter = |index| rest.as_bytes()[..length].get(index).map_or(0, u8::to_ascii_lowercase);
                (Word(std::array::from_fn(letter), length > 3), length)
            }
            _ => (Symbol(first), 1),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
    tokens.reverse();
    tokens
}

#[derive(Default)]
struct Reading {
    tokens: Vec<Token>,
    day: Vec<i64>,
    named_month: Option<i64>,
    is_iso: bool,
    /// Hour, minute, second and millisecond.
    time: Vec<i64>,
    /// What AM or PM adds.
    half_day: Option<i64>,
    zone_sign: i64,
    zone_hour: Option<i64>,
    zone_minute: Option<i64>,
}

/// Milliseconds since 1970, and whether they are on the local clock.
pub fn parse(text: &str) -> Option<(f64, bool)> {
    let mut reading = Reading { tokens: tokens(text), ..Reading::default() };
    reading.iso()?;
    reading.loosely()?;
    reading.finish()
}

impl Reading {
    fn peek(&self) -> Token {
        self.tokens.last().copied().unwrap_or(End)
    }

    fn eat(&mut self, token: Token) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn fixed(&mut self, width: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        match self.peek() {
            Number { value, digits } if digits == width && range.contains(&value) => self.tokens.pop().map(|_| value),
            _ => None,
        }
    }

    fn sign(&mut self) -> Option<i64> {
        [('+', 1), ('-', -1)].into_iter().find(|(symbol, _)| self.eat(Symbol(*symbol))).map(|(_, sign)| sign)
    }

    fn milliseconds(&mut self) -> Option<i64> {
        let Number { value, digits } = self.tokens.pop()? else { return None };
        Some(value * 1000 / 10i64.pow(digits.min(9) as u32))
    }

    fn set_zone(&mut self, sign: i64, hour: Option<i64>, minute: Option<i64>) {
        (self.zone_sign, self.zone_hour, self.zone_minute) = (sign, hour, minute);
    }

    /// Reads as much as is ISO 8601. Once a `T` has come, all must be.
    fn iso(&mut self) -> Option<()> {
        let year = match self.sign() {
            Some(sign) => self.fixed(6, i64::from(sign < 0)..=999_999).map(|year| year * sign),
            None => self.fixed(4, 0..=9999),
        };
        let Some(year) = year else { return Some(()) };
        self.day.push(year);
        for last in [12, 31] {
            if !self.eat(Symbol('-')) {
                break;
            }
            let Some(part) = self.fixed(2, 1..=last) else { return Some(()) };
            self.day.push(part);
        }
        if self.eat(Word(*b"t\0\0", false)) {
            self.iso_time()?;
            (self.peek() == End).then_some(())?;
        } else if self.peek() == End {
            self.set_zone(1, Some(0), Some(0));
        }
        self.is_iso = self.peek() == End;
        Some(())
    }

    fn iso_time(&mut self) -> Option<()> {
        self.time = vec![self.fixed(2, 0..=24)?, self.eat(Symbol(':')).then(|| self.fixed(2, 0..=59))??];
        if self.eat(Symbol(':')) {
            let second = self.fixed(2, 0..=59)?;
            let fraction = if self.eat(Symbol('.')) { self.milliseconds()? } else { 0 };
            self.time.extend([second, fraction]);
        }
        if self.eat(Z) {
            self.set_zone(1, Some(0), Some(0));
        } else if let Some(sign) = self.sign() {
            let (hour, minute) = match self.fixed(4, 0..=2359) {
                Some(both) => (both / 100, both % 100),
                None => (self.fixed(2, 0..=23)?, self.eat(Symbol(':')).then(|| self.fixed(2, 0..=59))??),
            };
            (minute < 60).then(|| self.set_zone(sign, Some(hour), Some(minute)))?;
        }
        Some(())
    }

    fn loosely(&mut self) -> Option<()> {
        let mut has_number = !self.day.is_empty();
        while let Some(token) = self.tokens.pop() {
            match token {
                Number { value, .. } => self.number(value).map(|()| has_number = true)?,
                Word(word, _) if MONTHS.contains(&&word) => {
                    self.named_month = (1..).zip(MONTHS).find(|(_, month)| **month == word).map(|(number, _)| number);
                    self.eat(Symbol('-'));
                }
                Word([half @ (b'a' | b'p'), b'm', 0], _) if !self.time.is_empty() => {
                    self.half_day = Some(if half == b'p' { 12 } else { 0 });
                }
                Word(word, false) if has_number && zone_hours(&word).is_some() => {
                    self.set_zone(-1, zone_hours(&word).map(i64::abs), Some(0));
                }
                Word(..) if has_number || matches!(self.peek(), Number { .. }) => return None,
                Symbol(sign @ ('+' | '-'))
                    if !self.time.is_empty() || (self.zone_hour, self.zone_minute) == (Some(0), Some(0)) =>
                {
                    self.offset(if sign == '+' { 1 } else { -1 }).map(|()| has_number = true)?;
                }
                Symbol('+' | '-' | ')') if has_number => return None,
                _ => {}
            }
        }
        Some(())
    }

    fn offset(&mut self, sign: i64) -> Option<()> {
        let (value, digits) = match self.tokens.pop_if(|next| matches!(next, Number { .. })) {
            Some(Number { value, digits }) => (value, digits),
            _ => (0, 0),
        };
        match digits {
            _ if self.peek() == Symbol(':') => self.set_zone(sign, Some(value), None),
            1 | 2 => self.set_zone(sign, Some(value), Some(0)),
            3 | 4 => self.set_zone(sign, Some(value / 100), Some(value % 100)),
            _ => return None,
        }
        Some(())
    }

    fn number(&mut self, value: i64) -> Option<()> {
        let continues_time = matches!((self.time.len(), value), (1 | 2, ..60) | (3, ..1000));
        if self.eat(Symbol(':')) {
            if self.eat(Symbol(':')) {
                self.time.is_empty().then(|| self.time = vec![value, 0])?;
            } else {
                (self.time.len() < 4).then(|| self.time.push(value))?;
                self.eat(Symbol('.'));
            }
        } else if self.eat(Symbol('.')) && continues_time {
            let fraction = self.milliseconds()?;
            self.time.extend([value, fraction]);
            self.time.resize(4, 0);
        } else if self.zone_hour.is_some() && self.zone_minute.is_none() && value < 60 {
            self.zone_minute = Some(value);
        } else if continues_time {
            self.time.push(value);
            self.time.resize(4, 0);
            matches!(self.peek(), End | Space | Z | Symbol('+' | '-')).then_some(())?;
        } else {
            (self.day.len() < 3).then(|| self.day.push(value))?;
            self.eat(Symbol('-'));
        }
        Some(())
    }

    fn finish(mut self) -> Option<(f64, bool)> {
        let is_day = |number: i64| (1..=31).contains(&number);
        self.day.first()?;
        self.day.resize(3, 1);
        self.time.resize(4, 0);
        let (&[first, second, third], &[hour, minute, seconds, milliseconds]) = (&self.day[..], &self.time[..]) else {
            return None;
        };
        let (year, month, day) = match self.named_month {
            None if self.is_iso || !is_day(first) => (first, second, third),
            None => (third, first, second),
            Some(month) if is_day(first) => (second, month, first),
            Some(month) => (first, month, second),
        };
        let year = match year {
            0..50 if !self.is_iso => year + 2000,
            50..100 if !self.is_iso => year + 1900,
            _ => year,
        };
        let hour = self.half_day.map_or(Some(hour), |added| (hour <= 12).then_some(hour % 12 + added))?;
        let time = ((hour * 60 + minute) * 60 + seconds) * 1000 + milliseconds;
        if !(1..=12).contains(&month) || !is_day(day) || minute > 59 || seconds > 59 || milliseconds > 999 || time > DAY
        {
            return None;
        }
        let offset = self.zone_sign * (self.zone_hour.unwrap_or(0) * 60 + self.zone_minute.unwrap_or(0)) * 60_000;
        Some((days_since_1970(year, month, day) as f64 * DAY as f64 + (time - offset) as f64, self.zone_sign == 0))
    }
}

const DAY: i64 = 86_400_000;

fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    // Years are counted from March, so that a leap day is a year's last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
}
