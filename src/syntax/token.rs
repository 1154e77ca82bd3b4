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

impl Token {
    pub fn keyword(word: &str) -> Option<Token> {
        Some(match word {
            "abstract" => Token::Abstract,
            "after" => Token::After,
            "all" => Token::All,
            "always" => Token::Always,
            "and" => Token::And,
            "as" => Token::As,
            "assert" => Token::Assert,
            "before" => Token::Before,
            "but" => Token::But,
            "check" => Token::Check,
            "disj" => Token::Disj,
            "else" => Token::Else,
            "enum" => Token::Enum,
            "eventually" => Token::Eventually,
            "exactly" => Token::Exactly,
            "expect" => Token::Expect,
            "extends" => Token::Extends,
            "fact" => Token::Fact,
            "for" => Token::For,
            "fun" => Token::Fun,
            "historically" => Token::Historically,
            "iden" => Token::Iden,
            "iff" => Token::Iff,
            "implies" => Token::Implies,
            "in" => Token::In,
            "int" => Token::IntCast,
            "Int" => Token::IntSig,
            "let" => Token::Let,
            "lone" => Token::Lone,
            "module" => Token::Module,
            "no" => Token::No,
            "none" => Token::None,
            "not" => Token::Not,
            "once" => Token::Once,
            "one" => Token::One,
            "open" => Token::Open,
            "or" => Token::Or,
            "pred" => Token::Pred,
            "private" => Token::Private,
            "releases" => Token::Releases,
            "run" => Token::Run,
            "seq" => Token::Seq,
            "set" => Token::Set,
            "sig" => Token::Sig,
            "since" => Token::Since,
            "some" => Token::Some,
            "steps" => Token::Steps,
            "String" => Token::StringSig,
            "sum" => Token::Sum,
            "this" => Token::This,
            "triggered" => Token::Triggered,
            "univ" => Token::Univ,
            "until" => Token::Until,
            "var" => Token::Var,
            _ => return None,
        })
    }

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
