from ..opencode.conversation import OpenCodeReader

READER = OpenCodeReader
