# ast-grep rules that pick out the Python which grader/checks/style then judges.
# Python's own parser would make a grade depend on the version that runs the grader.

comment:
  any:
    - kind: comment
    - {kind: string, inside: {kind: expression_statement}}

type: {kind: class_definition}

method: {kind: function_definition}

block: {kind: block}

main:
  any:
    - kind: function_definition
      has: {field: name, regex: '^_?main$'}
    - kind: if_statement
      has:
        field: condition
        regex: '^\(?\s*(__name__\s*==\s*.__main__.|.__main__.\s*==\s*__name__)\s*\)?$'

# A number, unless it is the whole value of something that names it.
number:
  any: [{kind: integer}, {kind: float}]
  not:
    any:
      - inside: &named
          any:
            - kind: assignment
            - kind: keyword_argument
            - kind: default_parameter
            - kind: typed_default_parameter
      - inside: {kind: unary_operator, inside: *named}

# What may give the numbers in it a name.
declaration:
  any: [{kind: assignment}, {kind: decorator}]
