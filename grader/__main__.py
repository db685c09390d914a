"""`python -m grader`, for machines where the command is not on the path."""

from grader.cli.main import main

if __name__ == "__main__":
    main()
