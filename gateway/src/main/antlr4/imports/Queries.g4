parser grammar Queries;

query: with? (queryTerm (setOperator queryTerm)* orderBy? limit? | FROM joins) (PIPE pipe)*;
with: WITH RECURSIVE? namedQuery (',' namedQuery)*;
namedQuery: identifier AS '(' query ')';
setOperator
    : (outerMode=(INNER | OUTER) | outerMode=(LEFT | FULL) OUTER?)? kind=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)
      (BY NAME (ON columnNames)? | STRICT? CORRESPONDING (BY columnNames)?)?
    ;
queryTerm: select | '(' query ')';
orderBy: ORDER BY sortKey (',' sortKey)*;
sortKey: expression direction?;
direction: (ASC | DESC) (NULLS (FIRST | LAST))? | NULLS (FIRST | LAST);
limit: LIMIT count=expression (OFFSET skip=expression)?;

select
    : selectList (FROM joins)? (WHERE where=expression)? groupBy? (HAVING having=expression)?
      (QUALIFY qualify=expression)? windowClause?
    ;
selectList: SELECT (ALL | DISTINCT)? (AS (STRUCT | VALUE))? selectItem (',' selectItem)* ','?;
selectItem: star | expression ('.' star | alias)?;
star: '*' (EXCEPT columnNames)? (REPLACE '(' replacement (',' replacement)* ')')?;
replacement: expression AS identifier;
alias: AS? identifier;
groupBy: GROUP BY (ALL | grouping (',' grouping)*);
grouping
    : '(' ')'
    | (ROLLUP | CUBE) '(' expressions ')'
    | GROUPING SETS '(' grouping (',' grouping)* ')'
    | expression
    ;

windowClause: WINDOW namedWindow (',' namedWindow)*;
namedWindow: identifier AS window;
window: identifier | '(' identifier? (PARTITION BY expressions)? orderBy? frame? ')';
frame: (ROWS | RANGE) (frameBound | BETWEEN frameBound AND frameBound);
frameBound: CURRENT ROW | (UNBOUNDED | expression) (PRECEDING | FOLLOWING);

joins: reshaped join*;
join: ',' reshaped | joinKind? JOIN reshaped joinCondition*;
joinKind: INNER | CROSS | (LEFT | RIGHT | FULL) OUTER?;
joinCondition: ON expression | USING columnNames;
fromItem
    : path alias? withOffset? (FOR (SYSTEM_TIME | SYSTEM TIME) AS OF asOf=expression)?
      (TABLESAMPLE SYSTEM '(' percent=expression PERCENT ')')?  # pathItem
    | path '(' expressions? ')' alias?               # functionItem
    | UNNEST '(' expression ')' alias? withOffset?   # unnestItem
    | '(' query ')' alias?                           # subqueryItem
    | '(' reshaped join+ ')'                         # joinItem
    ;
withOffset: WITH OFFSET alias?;

reshaped: fromItem reshape*;
reshape
    : PIVOT '(' aggregates+=aliased (',' aggregates+=aliased)*
      FOR arithmetic IN '(' values+=aliased (',' values+=aliased)* ')' ')' alias?
    | UNPIVOT ((INCLUDE | EXCLUDE) NULLS)?
      '(' columnSet FOR identifier IN '(' unpivoted (',' unpivoted)* ')' ')' alias?
    ;
aliased: expression alias?;
columnSet: identifier | columnNames;
unpivoted: columnSet (AS? primary)?;

pipe
    : selectList windowClause?                                              # selectPipe
    | (EXTEND | WINDOW) selectItem (',' selectItem)* ','? windowClause?     # extendPipe
    | SET identifier '=' expression (',' identifier '=' expression)* ','?   # setPipe
    | DROP identifier (',' identifier)* ','?                                # dropPipe
    | RENAME identifier alias (',' identifier alias)* ','?                  # renamePipe
    | AS identifier                                                         # asPipe
    | WHERE expression                                                      # wherePipe
    | AGGREGATE (pipeAggregate (',' pipeAggregate)* ','?)?
      (GROUP (AND ORDER)? BY pipeKey (',' pipeKey)* ','?)?                  # aggregatePipe
    | DISTINCT                                                              # distinctPipe
    | orderBy ','?                                                          # orderPipe
    | limit                                                                 # limitPipe
    | setOperator '(' query ')' (',' '(' query ')')* ','?                   # combinePipe
    | join                                                                  # joinPipe
    | with ','?                                                             # withPipe
    | TABLESAMPLE SYSTEM '(' expression PERCENT ')'                         # samplePipe
    | reshape                                                               # reshapePipe
    ;
pipeAggregate: selectItem direction?;
pipeKey: grouping alias? direction?;

// A project's name may hold hyphens, and any later part may start with a digit.
path: identifier pathPart*;
pathPart
    : ('.' | '-') (word | INTEGER | NUMBERED_WORD | FLOAT QUOTED_IDENTIFIER)
    | NUMBERED_WORD
    | FLOAT
    ;
