//! Rust source as a tree of tokens, without its comments, literals and test code.

#[derive(Clone, Debug)]
pub(super) enum Token {
    /// A word, `::`, or one other mark.
    Text(String),
    /// The opening bracket, and what stands inside.
    Group(char, Vec<Token>),
}

impl Token {
    /// Empty for a group.
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Group(..) => "",
        }
    }

    pub(super) fn inside(&self, bracket: char) -> Option<&[Self]> {
        match self {
            Self::Group(opening, inside) if *opening == bracket => Some(inside),
            _ => None,
        }
    }
}

pub(super) fn tokenize(mut source: &str) -> Vec<Token> {
    let tokens = until_closed(&mut source);
    assert!(source.is_empty(), "a bracket closes nothing, before: {source:.80}");
    tokens
}

fn until_closed(rest: &mut &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some(after) = after_comment(rest).or_else(|| after_literal(rest)) {
            *rest = after;
            continue;
        }
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let length = if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
        let text;
        (text, *rest) = rest.split_at(length);
        match first {
            '(' | '[' | '{' => tokens.push(Token::Group(first, until_closed(rest))),
            ')' | ']' | '}' => break,
            _ if first.is_whitespace() => {}
            _ => tokens.push(Token::Text(text.into())),
        }
    }
    without_test_code(&tokens)
}

fn after_comment(source: &str) -> Option<&str> {
    if source.starts_with("//") {
        return Some(source.split_once('\n').map_or("", |(_, after)| after));
    }
    Some(source.strip_prefix("/*")?.split_once("*/")?.1)
}

fn after_literal(source: &str) -> Option<&str> {
    let source = source.strip_prefix(['b', 'c']).unwrap_or(source);
    if let Some(raw) = source.strip_prefix('r') {
        let (hashes, quoted) = raw.split_at(raw.find(|c| c != '#')?);
        return Some(quoted.strip_prefix('"')?.split_once(&format!("\"{hashes}"))?.1);
    }
    let mut chars = source.chars();
    let quote = chars.next().filter(|c| ['"', '\''].contains(c))?;
    let is_lifetime =
        quote == '\'' && !chars.as_str().starts_with('\\') && chars.clone().nth(1) != Some('\'');
    if is_lifetime {
        return None;
    }
    loop {
        match chars.next()? {
            '\\' => _ = chars.next(),
            c if c == quote => return Some(chars.as_str()),
            _ => {}
        }
    }
}

fn without_test_code(mut tokens: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = if first.text() == "#" && rest.first().is_some_and(is_cfg_test) {
            after_item(rest)
        } else {
            kept.push(first.clone());
            rest
        };
    }
    kept
}

fn is_cfg_test(attribute: &Token) -> bool {
    let Some([cfg, condition]) = attribute.inside('[') else { return false };
    cfg.text() == "cfg" && matches!(condition.inside('('), Some([word]) if word.text() == "test")
}

fn after_item(tokens: &[Token]) -> &[Token] {
    // A comma ends a field or a variant, but not the head of something generic.
    let mut is_generic = false;
    let end = tokens.iter().position(|token| {
        is_generic |= ["fn", "impl", "struct", "enum", "trait", "type"].contains(&token.text());
        token.inside('{').is_some() || token.text() == ";" || token.text() == "," && !is_generic
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}
