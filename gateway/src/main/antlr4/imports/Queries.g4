parser grammar Queries;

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
    : path alias? withOffset? (FOR (SYSTEM_TIME | SYSTEM TIME) AS OF asOf=expression)?
      (TABLESAMPLE SYSTEM '(' percent=expression PERCENT ')')?  # pathItem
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
