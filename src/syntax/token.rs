//! The kinds of token, and how keywords and symbols are spelt.

use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Name, Number(u32), Str, End,
    /// Text for which the lexer has reported an error.
    Invalid,

    Abstract, All, And, As, Assert, But, Check, Disj, Else, Enum, Exactly, Expect, Extends, Fact, For, Fun, Iden, Iff,
    Implies, In, IntCast, IntSig, Let, Lone, Module, No, None, Not, One, Open, Or, Pred, Private, Run, Seq, Set, Sig,
    Some, StringSig, Sum, This, Univ,

    After, Always, Before, Eventually, Historically, Once, Releases, Since, Steps, Triggered, Until, Var,

    Ampersand, Arrow, At, Bar, Caret, Colon, Comma, Domain, Dot, Equal, Greater, GreaterOrEqual, Hash, Less,
    LessOrEqual, Minus, Override, Plus, Prime, Range, Semicolon, ShiftLeft, ShiftRightSigned, ShiftRightUnsigned, Slash,
    Star, Tilde, OpenBrace, CloseBrace, OpenRound, CloseRound, OpenSquare, CloseSquare,
}

/// One list gives the lexer its `match`, and the page its words.
macro_rules! keywords {
    ($($word:literal => $token:ident,)*) => {
        #[cfg(test)]
        pub const KEYWORDS: &[&str] = &[$($word),*];

        impl Token {
            pub fn keyword(word: &str) -> Option<Token> {
                match word {
                    $($word => Some(Token::$token),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    "abstract" => Abstract, "after" => After, "all" => All, "always" => Always, "and" => And, "as" => As,
    "assert" => Assert, "before" => Before, "but" => But, "check" => Check, "disj" => Disj, "else" => Else,
    "enum" => Enum, "eventually" => Eventually, "exactly" => Exactly, "expect" => Expect, "extends" => Extends,
    "fact" => Fact, "for" => For, "fun" => Fun, "historically" => Historically, "iden" => Iden, "iff" => Iff,
    "implies" => Implies, "in" => In, "int" => IntCast, "Int" => IntSig, "let" => Let, "lone" => Lone,
    "module" => Module, "no" => No, "none" => None, "not" => Not, "once" => Once, "one" => One, "open" => Open,
    "or" => Or, "pred" => Pred, "private" => Private, "releases" => Releases, "run" => Run, "seq" => Seq,
    "set" => Set, "sig" => Sig, "since" => Since, "some" => Some, "steps" => Steps, "String" => StringSig,
    "sum" => Sum, "this" => This, "triggered" => Triggered, "univ" => Univ, "until" => Until, "var" => Var,
}

impl Token {
    /// The longest symbol at the start of the text, with its length.
    pub fn symbol(text: &[u8]) -> Option<(Token, usize)> {
        Some(match text {
            [b'<', b'=', b'>', ..] => (Token::Iff, 3),
            [b'>', b'>', b'>', ..] => (Token::ShiftRightUnsigned, 3),
            [b'&', b'&', ..] => (Token::And, 2),
            [b'|', b'|', ..] => (Token::Or, 2),
            [b'+', b'+', ..] => (Token::Override, 2),
            [b'-', b'>', ..] => (Token::Arrow, 2),
            [b':', b':', ..] => (Token::Dot, 2),
            [b':', b'>', ..] => (Token::Range, 2),
            [b'<', b':', ..] => (Token::Domain, 2),
            [b'<', b'=', ..] | [b'=', b'<', ..] => (Token::LessOrEqual, 2),
            [b'>', b'=', ..] => (Token::GreaterOrEqual, 2),
            [b'=', b'>', ..] => (Token::Implies, 2),
            [b'<', b'<', ..] => (Token::ShiftLeft, 2),
            [b'>', b'>', ..] => (Token::ShiftRightSigned, 2),
            [byte, ..] => (Token::single(*byte)?, 1),
            [] => return None,
        })
    }

    fn single(byte: u8) -> Option<Token> {
        Some(match byte {
            b'!' => Token::Not,
            b'#' => Token::Hash,
            b'&' => Token::Ampersand,
            b'\'' => Token::Prime,
            b'(' => Token::OpenRound,
            b')' => Token::CloseRound,
            b'*' => Token::Star,
            b'+' => Token::Plus,
            b',' => Token::Comma,
            b'-' => Token::Minus,
            b'.' => Token::Dot,
            b'/' => Token::Slash,
            b':' => Token::Colon,
            b';' => Token::Semicolon,
            b'<' => Token::Less,
            b'=' => Token::Equal,
            b'>' => Token::Greater,
            b'@' => Token::At,
            b'[' => Token::OpenSquare,
            b']' => Token::CloseSquare,
            b'^' => Token::Caret,
            b'{' => Token::OpenBrace,
            b'|' => Token::Bar,
            b'}' => Token::CloseBrace,
            b'~' => Token::Tilde,
            _ => return None,
        })
    }

    /// Whether it is a keyword that was an ordinary name before Alloy 6.
    pub fn is_new_keyword(self) -> bool {
        use Token::*;
        matches!(
            self,
            After
                | Always
                | Before
                | Eventually
                | Historically
                | Once
                | Releases
                | Since
                | Steps
                | Triggered
                | Until
                | Var
        )
    }
}
