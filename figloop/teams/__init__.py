"""What figloop's agents share as members of an AutoGen team."""
