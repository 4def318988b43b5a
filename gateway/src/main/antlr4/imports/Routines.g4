// CREATE and DROP of functions, table functions and procedures.
parser grammar Routines;

routine
    : CREATE orReplace? temporary? FUNCTION ifNotExists? path routineParameters (RETURNS type)?
      optionList? AS '(' expression ')' optionList?                            # createFunction
    | CREATE orReplace? TABLE FUNCTION ifNotExists? path routineParameters
      (RETURNS TABLE '<' structField (',' structField)* '>')? optionList?
      AS query                                                                 # createTableFunction
    | CREATE orReplace? PROCEDURE ifNotExists? path routineParameters optionList?
      block                                                                    # createProcedure
    | DROP (TABLE? FUNCTION | PROCEDURE) ifExists? path                        # dropRoutine
    ;

routineParameters: '(' (routineParameter (',' routineParameter)*)? ')';
routineParameter: passing=(IN | OUT | INOUT)? identifier (ANY TYPE | type);
