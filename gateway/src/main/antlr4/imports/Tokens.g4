// Every token but the keywords.
lexer grammar Tokens;

INTEGER: DIGIT+ | '0X' [0-9A-F]+;
FLOAT: DECIMAL EXPONENT? | DIGIT+ EXPONENT;
NUMBERED_WORD: (DIGIT+ | DECIMAL) WORD;
STRING: 'R'? QUOTED;
BYTES: ('B' | 'BR' | 'RB') QUOTED;
IDENTIFIER: WORD;
QUOTED_IDENTIFIER: BACKTICKED;
NAMED_PARAMETER: '@' (WORD | BACKTICKED);
POSITIONAL_PARAMETER: '?';
SEMICOLON: ';';
OPEN: '(';
CLOSE: ')';
SYSTEM_VARIABLE: '@@' WORD;
PIPE: '|>';
NAME_ARROW: '=>';
ARROW: '->';

COMMENT: (('--' | '#') ~[\r\n]* | '/*' .*? '*/') -> skip;
SPACE: [\p{White_Space}\b\uFEFF]+ -> skip;

// The parser reports these, so that there is one place for errors.
UNCLOSED_COMMENT: '/*';
ILLEGAL: .;

fragment DIGIT: [0-9];
fragment DECIMAL: DIGIT+ '.' DIGIT* | '.' DIGIT+;
fragment EXPONENT: 'E' [+-]? DIGIT+;
fragment WORD: [A-Z_] [A-Z_0-9]*;
fragment BACKTICKED: '`' (~[`\\\r\n] | '\\' .)* '`';
fragment QUOTED
    : '\'' (~['\\\r\n] | '\\' .)* '\''
    | '"' (~["\\\r\n] | '\\' .)* '"'
    | '\'\'\'' (('\'' | '\'\'')? (~['\\] | '\\' .))* '\'\'\''
    | '"""' (('"' | '""')? (~["\\] | '\\' .))* '"""'
    ;
