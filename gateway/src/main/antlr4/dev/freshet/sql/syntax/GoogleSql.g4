// The GoogleSQL that Freshet runs. UnbuiltSyntax names the rest when parsing stops at it. Each
// family of statements has a grammar in `imports`, and one line in `statement`.
//
// Lists and operator chains are loops, so long ones use no stack. Every decision takes a few tokens
// of lookahead, but for one: whether the outer parenthesis of `((SELECT` opens a query.
grammar GoogleSql;

options { caseInsensitive = true; }

// Words comes before Tokens, or a keyword would be an IDENTIFIER.
import
    Scripts, Routines, Definitions, Alterations, Manipulations, Transfers, Queries, Expressions, Words, Tokens;

script: scriptStatement? (';' scriptStatement?)* EOF;
standaloneQuery: query ';'? EOF;
standaloneExpression: expression EOF;
standaloneType: type EOF;

statement
    : query                        # queryStatement
    | EXPLAIN ANALYZE? statement   # explain
    | definition                   # definitionStatement
    | routine                      # routineStatement
    | alteration                   # alterationStatement
    | manipulation                 # manipulationStatement
    | transfer                     # transferStatement
    ;
