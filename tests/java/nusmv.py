"""Checks every specification of an SMV file with NuSMV, which prints its verdicts."""

import sys

from pynusmv.init import init_nusmv
from pynusmv_lower_interface.nusmv.cmd.cmd import Cmd_SecureCommandExecute

with init_nusmv():
    for command in [
        "read_model -i " + sys.argv[1],
        "flatten_hierarchy",
        "encode_variables",
        "build_model",
        "compute_reachable",
        "check_ltlspec",
        "check_invar",
    ]:
        if Cmd_SecureCommandExecute(command) != 0:
            sys.exit(command + " has failed")
