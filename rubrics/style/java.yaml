# ast-grep rules that pick out the Java which grader/checks/style then judges.

comment:
  any: [{kind: line_comment}, {kind: block_comment}]

type:
  any:
    - kind: class_declaration
    - kind: interface_declaration
    - kind: enum_declaration
    - kind: record_declaration

method:
  any: [{kind: method_declaration}, {kind: constructor_declaration}]

variable:
  any:
    - kind: variable_declarator
    - kind: formal_parameter
    - kind: catch_formal_parameter
    - kind: enhanced_for_statement
    - kind: enum_constant

# What holds statements or members, one to a line.
block:
  any:
    - kind: block
    - kind: constructor_body
    - kind: class_body
    - kind: interface_body
    - kind: enum_body
    - kind: switch_block
    - kind: switch_block_statement_group

control:
  any:
    - kind: if_statement
    - kind: for_statement
    - kind: enhanced_for_statement
    - kind: while_statement
    - kind: do_statement

# A number, unless it is the whole value of a declaration, which names it.
number:
  any: [{kind: decimal_integer_literal}, {kind: decimal_floating_point_literal}]
  not:
    any:
      - inside: {kind: variable_declarator}
      - inside: {kind: unary_expression, inside: {kind: variable_declarator}}

# What may give the numbers in it a name.
declaration:
  any:
    - kind: field_declaration
    - kind: constant_declaration
    - kind: local_variable_declaration
    - kind: enum_constant
    - kind: annotation
    - kind: static_initializer
    - kind: method_declaration
