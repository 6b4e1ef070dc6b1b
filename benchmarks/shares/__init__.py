"""Are the shares of `conceptbag count` right, and do their intervals hold?"""
