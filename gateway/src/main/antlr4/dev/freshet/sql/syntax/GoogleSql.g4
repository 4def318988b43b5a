// The GoogleSQL that Freshet runs. UnbuiltSyntax names the rest when parsing stops at it.
//
// Lists and operator chains are loops, so long ones use no stack. Every decision takes a few tokens
// of lookahead, but for one: whether the outer parenthesis of `((SELECT` opens a query.
grammar GoogleSql;

options { caseInsensitive = true; }

script: statement? (';' statement?)* EOF;
standaloneQuery: query ';'? EOF;
standaloneExpression: expression EOF;
standaloneType: type EOF;

// Statements

statement
    : query                                                                     # queryStatement
    | EXPLAIN ANALYZE? statement                                                # explain
    | INSERT INTO? path columnNames? (VALUES row (',' row)* | query)            # insert
    | CREATE orReplace? SCHEMA ifNotExists? path optionList?                    # createSchema
    | CREATE orReplace? TABLE ifNotExists? path ('(' column (',' column)* ','? ')')?
      (PARTITION BY expression)? (CLUSTER BY identifier (',' identifier)*)?
      optionList? (AS query)?                                                   # createTable
    | CREATE orReplace? VIEW ifNotExists? path columnNames? optionList? AS query # createView
    | DROP SCHEMA (IF EXISTS)? path (CASCADE | RESTRICT)?                       # dropSchema
    | DROP (TABLE | VIEW) (IF EXISTS)? path                                     # dropTable
    ;

orReplace: OR REPLACE;
ifNotExists: IF NOT EXISTS;
columnNames: '(' identifier (',' identifier)* ')';
column: identifier fieldType;
optionList: OPTIONS '(' (option (',' option)*)? ')';
option: identifier '=' expression;
row: '(' cell (',' cell)* ')';
cell: expression | DEFAULT;

// Queries

query: (WITH namedQuery (',' namedQuery)*)? queryTerm (setOperator queryTerm)* orderBy? limit?;
namedQuery: identifier AS '(' query ')';
setOperator: kind=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT);
queryTerm: select | '(' query ')';
orderBy: ORDER BY sortKey (',' sortKey)*;
sortKey: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit: LIMIT count=expression (OFFSET skip=expression)?;

select
    : SELECT (ALL | DISTINCT)? (AS (STRUCT | VALUE))? selectItem (',' selectItem)* ','?
      (FROM joins)? (WHERE where=expression)? groupBy? (HAVING having=expression)?
    ;
selectItem: star | expression ('.' star | alias)?;
star: '*' (EXCEPT columnNames)? (REPLACE '(' replacement (',' replacement)* ')')?;
replacement: expression AS identifier;
alias: AS? identifier;
groupBy: GROUP BY (ALL | expression (',' expression)*);

joins: fromItem join*;
join: ',' fromItem | joinKind? JOIN fromItem joinCondition*;
joinKind: INNER | CROSS | (LEFT | RIGHT | FULL) OUTER?;
joinCondition: ON expression | USING columnNames;
fromItem
    : path alias? withOffset?                        # pathItem
    | UNNEST '(' expression ')' alias? withOffset?   # unnestItem
    | '(' query ')' alias?                           # subqueryItem
    | '(' fromItem join+ ')'                         # joinItem
    ;
withOffset: WITH OFFSET alias?;

// A project's name may hold hyphens, and any later part may start with a digit.
path: identifier pathPart*;
pathPart
    : ('.' | '-') (word | INTEGER | NUMBERED_WORD | FLOAT QUOTED_IDENTIFIER)
    | NUMBERED_WORD
    | FLOAT
    ;

// Expressions, from the loosest binding to the tightest

expression: conjunction (OR conjunction)*;
conjunction: predicate (AND predicate)*;
predicate: NOT* arithmetic test?;
test
    : operator=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') arithmetic                # comparison
    | NOT? BETWEEN arithmetic AND arithmetic                                           # between
    | NOT? LIKE arithmetic                                                             # like
    | NOT? IN (UNNEST '(' expression ')' | '(' query ')' | '(' expressions ')')        # in
    | IS NOT? (NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM arithmetic)               # is
    ;

// ExpressionBuilder applies precedence. `>>` is two tokens, since it also closes nested types.
arithmetic: operand (binaryOperator operand)*;
binaryOperator: '*' | '/' | '||' | '+' | '-' | '<<' | '>' '>' | '&' | '^' | '|';
operand: signs+=('+' | '-' | '~')* primary suffix*;
suffix: '.' word | '[' expression ']' | arguments;

primary
    : value=(NULL | TRUE | FALSE | INTEGER | FLOAT)                              # simpleLiteral
    | STRING+                                                                    # stringLiteral
    | BYTES+                                                                     # bytesLiteral
    | identifier STRING?                                                         # nameOrTypedLiteral
    | (NAMED_PARAMETER | POSITIONAL_PARAMETER)                                   # parameter
    | name=(IF | LEFT | RIGHT | COLLATE | GROUPING | RANGE) arguments            # keywordCall
    | CASE subject=expression? when+ (ELSE otherwise=expression)? END            # case
    | (CAST | SAFE_CAST) '(' expression AS type ')'                              # cast
    | EXTRACT '(' expression FROM expression (AT TIME ZONE expression)? ')'      # extract
    | INTERVAL expression identifier                                             # interval
    | (ARRAY ('<' type '>')?)? '[' expressions? ']'                              # array
    | (STRUCT | structType) '(' (structArgument (',' structArgument)*)? ')'      # struct
    | (ARRAY | EXISTS)? '(' query ')'                                            # subquery
    | '(' expressions ')'                                                        # parenthesized
    ;

expressions: expression (',' expression)*;
when: WHEN expression THEN expression;
structArgument: expression (AS identifier)?;
arguments: '(' (all='*' | DISTINCT? expressions ((IGNORE | RESPECT) NULLS)? orderBy? limit?)? ')';

// Types

type
    : ARRAY '<' type '>'
    | structType
    | (identifier | INTERVAL) ('(' INTEGER (',' INTEGER)* ')')?
    ;
structType: STRUCT ('<>' | '<' (structField (',' structField)*)? '>');
structField: identifier? fieldType;
fieldType: type (NOT NULL)? optionList?;

// Words

identifier
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ANALYZE | CASCADE | CLUSTER | DROP | EXPLAIN | FIRST | INSERT | LAST | OFFSET | OPTIONS
    | REPLACE | RESTRICT | SCHEMA | TABLE | TIME | UNKNOWN | VALUE | VALUES | VIEW | ZONE
    ;

// After a dot, a reserved word is a name too.
word
    : identifier | RESERVED
    | ALL | AND | ARRAY | AS | ASC | AT | BETWEEN | BY | CASE | CAST | COLLATE | CREATE
    | CROSS | DEFAULT | DESC | DISTINCT | ELSE | END | EXCEPT | EXISTS | EXTRACT | FALSE
    | FROM | FULL | GROUP | GROUPING | HAVING | IF | IGNORE | IN | INNER | INTERSECT
    | INTERVAL | INTO | IS | JOIN | LEFT | LIKE | LIMIT | NOT | NULL | NULLS | ON | OR | ORDER
    | OUTER | PARTITION | RANGE | RESPECT | RIGHT | SAFE_CAST | SELECT | STRUCT | THEN | TO
    | TRUE | UNION | UNNEST | USING | WHEN | WHERE | WITH
    ;

ALL: 'ALL';
ANALYZE: 'ANALYZE';
AND: 'AND';
ARRAY: 'ARRAY';
AS: 'AS';
ASC: 'ASC';
AT: 'AT';
BETWEEN: 'BETWEEN';
BY: 'BY';
CASCADE: 'CASCADE';
CASE: 'CASE';
CAST: 'CAST';
CLUSTER: 'CLUSTER';
COLLATE: 'COLLATE';
CREATE: 'CREATE';
CROSS: 'CROSS';
DEFAULT: 'DEFAULT';
DESC: 'DESC';
DISTINCT: 'DISTINCT';
DROP: 'DROP';
ELSE: 'ELSE';
END: 'END';
EXCEPT: 'EXCEPT';
EXISTS: 'EXISTS';
EXPLAIN: 'EXPLAIN';
EXTRACT: 'EXTRACT';
FALSE: 'FALSE';
FIRST: 'FIRST';
FROM: 'FROM';
FULL: 'FULL';
GROUP: 'GROUP';
GROUPING: 'GROUPING';
HAVING: 'HAVING';
IF: 'IF';
IGNORE: 'IGNORE';
IN: 'IN';
INNER: 'INNER';
INSERT: 'INSERT';
INTERSECT: 'INTERSECT';
INTERVAL: 'INTERVAL';
INTO: 'INTO';
IS: 'IS';
JOIN: 'JOIN';
LAST: 'LAST';
LEFT: 'LEFT';
LIKE: 'LIKE';
LIMIT: 'LIMIT';
NOT: 'NOT';
NULL: 'NULL';
NULLS: 'NULLS';
OFFSET: 'OFFSET';
ON: 'ON';
OPTIONS: 'OPTIONS';
OR: 'OR';
ORDER: 'ORDER';
OUTER: 'OUTER';
PARTITION: 'PARTITION';
RANGE: 'RANGE';
REPLACE: 'REPLACE';
RESPECT: 'RESPECT';
RESTRICT: 'RESTRICT';
RIGHT: 'RIGHT';
SAFE_CAST: 'SAFE_CAST';
SCHEMA: 'SCHEMA';
SELECT: 'SELECT';
STRUCT: 'STRUCT';
TABLE: 'TABLE';
THEN: 'THEN';
TIME: 'TIME';
TO: 'TO';
TRUE: 'TRUE';
UNION: 'UNION';
UNKNOWN: 'UNKNOWN';
UNNEST: 'UNNEST';
USING: 'USING';
VALUE: 'VALUE';
VALUES: 'VALUES';
VIEW: 'VIEW';
WHEN: 'WHEN';
WHERE: 'WHERE';
WITH: 'WITH';
ZONE: 'ZONE';

// Reserved in GoogleSQL, and in no rule above.
RESERVED
    : 'ANY' | 'ASSERT_ROWS_MODIFIED' | 'CONTAINS' | 'CUBE' | 'CURRENT' | 'DEFINE' | 'ENUM'
    | 'ESCAPE' | 'EXCLUDE' | 'FETCH' | 'FOLLOWING' | 'FOR' | 'GROUPS' | 'HASH' | 'LATERAL'
    | 'LOOKUP' | 'MERGE' | 'NATURAL' | 'NEW' | 'NO' | 'OF' | 'OVER' | 'PRECEDING' | 'PROTO'
    | 'QUALIFY' | 'RECURSIVE' | 'ROLLUP' | 'ROWS' | 'SET' | 'SOME' | 'TABLESAMPLE' | 'TREAT'
    | 'UNBOUNDED' | 'WINDOW' | 'WITHIN'
    ;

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
ARROW: '=>' | '->';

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
