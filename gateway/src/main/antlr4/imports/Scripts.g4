// The procedural language. Its lists of statements hold those of SQL too.
parser grammar Scripts;

scriptStatement: statement | procedural;
statements: (scriptStatement ';')*;

procedural
    : DECLARE identifier (',' identifier)* type? (DEFAULT expression)?              # declare
    | SET (identifier | columnNames | SYSTEM_VARIABLE) '=' expression               # assign
    | (BEGIN | COMMIT | ROLLBACK) TRANSACTION?                                      # transaction
    | (identifier ':')? compound identifier?                                        # labeled
    | IF branch (ELSEIF branch)* (ELSE statements)? END IF                          # ifThen
    | CASE expression? (WHEN branch)+ (ELSE statements)? END CASE                   # caseWhen
    | (BREAK | LEAVE | CONTINUE | ITERATE) identifier?                              # jump
    | RETURN                                                                        # exit
    | RAISE (USING MESSAGE '=' expression)?                                         # raise
    | ASSERT expression (AS STRING)?                                                # assertion
    | EXECUTE IMMEDIATE expression (INTO identifier (',' identifier)*)?
      (USING structArgument (',' structArgument)*)?                                 # immediate
    | CALL path '(' expressions? ')'                                                # invocation
    ;

compound
    : block                                                                         # nested
    | LOOP statements END LOOP                                                      # plainLoop
    | WHILE expression DO statements END WHILE                                      # whileLoop
    | REPEAT statements UNTIL expression END REPEAT                                 # repeatLoop
    | FOR identifier IN '(' query ')' DO statements END FOR                         # forLoop
    ;

block: BEGIN statements (EXCEPTION WHEN ERROR THEN statements)? END;
branch: expression THEN statements;
