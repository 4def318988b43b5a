// Expressions, from the loosest binding to the tightest, and types.
parser grammar Expressions;

expression: conjunction (OR conjunction)*;
conjunction: predicate (AND predicate)*;
predicate: NOT* arithmetic test?;
test
    : operator=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') arithmetic                # comparison
    | NOT? BETWEEN arithmetic AND arithmetic                                           # between
    | NOT? LIKE arithmetic                                                             # like
    | NOT? LIKE (ANY | SOME | ALL)
      (UNNEST '(' expression ')' | '(' query ')' | '(' expressions ')')                # quantifiedLike
    | NOT? IN (UNNEST '(' expression ')' | '(' query ')' | '(' expressions ')')        # in
    | IS NOT? (NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM arithmetic)               # is
    ;

// ExpressionBuilder applies precedence. `>>` is two tokens, since it also closes nested types.
arithmetic: operand (binaryOperator operand)*;
binaryOperator: '*' | '/' | '||' | '+' | '-' | '<<' | '>' '>' | '&' | '^' | '|';
operand: signs+=('+' | '-' | '~')* primary suffix*;
suffix: '.' word | '[' expression ']' | ('.' '(' chained+=word ('.' chained+=word)* ')')? arguments (OVER window)?;

primary
    : value=(NULL | TRUE | FALSE | INTEGER | FLOAT)                              # simpleLiteral
    | STRING+                                                                    # stringLiteral
    | BYTES+                                                                     # bytesLiteral
    | identifier STRING?                                                         # nameOrTypedLiteral
    | (NAMED_PARAMETER | POSITIONAL_PARAMETER)                                   # parameter
    | SYSTEM_VARIABLE                                                            # systemVariable
    | name=(IF | LEFT | RIGHT | COLLATE | GROUPING | RANGE) arguments            # keywordCall
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END            # case
    | (CAST | SAFE_CAST) '(' expression AS type castFormat? ')'                  # cast
    | EXTRACT '(' expression FROM expression (AT TIME ZONE expression)? ')'      # extract
    | INTERVAL expression identifier (TO identifier)?                            # interval
    | (ARRAY ('<' type '>')?)? '[' expressions? ']'                              # array
    | (STRUCT | structType) '(' (structArgument (',' structArgument)*)? ')'      # struct
    | (ARRAY | EXISTS)? '(' query ')'                                            # subquery
    | WITH '(' (identifier AS expression ',')+ expression ')'                    # variables
    | '(' expressions ')'                                                        # parenthesized
    ;

expressions: expression (',' expression)*;
when: WHEN expression THEN expression;
structArgument: expression (AS identifier)?;
castFormat: FORMAT expression (AT TIME ZONE expression)?;
arguments
    : '(' (all='*' extreme? | DISTINCT? (argument (',' argument)*)? ((IGNORE | RESPECT) NULLS)? extreme? orderBy? limit?) ')'
    ;
extreme: HAVING identifier expression;
argument: (identifier NAME_ARROW)? expression;

// Types

type
    : ARRAY '<' type '>'
    | structType
    | (identifier | INTERVAL) ('(' INTEGER (',' INTEGER)* ')')?
    ;
structType: STRUCT ('<>' | '<' (structField (',' structField)*)? '>');
structField: identifier? fieldType;
fieldType: type (NOT NULL)? optionList?;
