//! Whether a space goes between two tokens of one line.

use crate::syntax::{Lexeme, Token};

/// Whether one goes before the token at `index`; `None` leaves that to the author.
pub fn wants_space(text: &str, lexemes: &[Lexeme], index: usize) -> Option<bool> {
    use Token::*;
    let back = |steps: usize| index.checked_sub(steps).map_or(End, |earlier| lexemes[earlier].token);
    Option::Some(match (back(2), back(1), back(0)) {
        (_, _, Comma | Semicolon | Colon | Prime | Dot | Slash | OpenSquare | CloseSquare | CloseRound) => false,
        // `1.. steps`
        (Dot, Dot, next) => !matches!(next, Number(_)),
        // `2..8:2 Node`
        (Number(_) | Dot, Colon, Number(_)) => false,
        (_, Dot | Slash | OpenSquare | OpenRound | At | Hash | Tilde | Caret | Star, _) => false,
        (_, OpenBrace, CloseBrace) => false,
        (_, Not, _) => &text[lexemes[index - 1].span.range()] != "!",
        (before, Minus, Number(_)) => ends_operand(before),
        // Either parameters, as in `pred p(a: A)`, or a formula that starts with a bracket.
        (_, Name, OpenRound) => return Option::None,
        _ => true,
    })
}

/// Whether a `-` after it takes a set away, and is not the sign of a number.
fn ends_operand(token: Token) -> bool {
    use Token::*;
    let is_constant = matches!(token, Number(_) | Str | This | Iden | Univ | None | IntSig | StringSig);
    is_constant || matches!(token, Name | Prime | CloseRound | CloseSquare | CloseBrace)
}
