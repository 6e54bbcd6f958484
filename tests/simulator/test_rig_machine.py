from inspection.rig.handshake import Command
from simulator.rig.machine import Machine


def told(command, sequence, heartbeat):
    order = {"target_x": 400_000, "target_y": 0, "feed": 600, "enable": 1}
    return order | {"command": command, "sequence": sequence, "heartbeat": heartbeat}


def test_the_machine_gives_up_a_move_when_the_heartbeat_stops_and_does_not_take_it_up_again():
    machine = Machine()
    machine.homed, machine.position = True, (0, 0)
    assert not machine.cycle(told(Command.MOVE, 1, 1), 0)["moving"], "a command from before its start"
    machine.cycle(told(Command.STOP, 2, 2), 0)
    assert machine.cycle(told(Command.MOVE, 3, 3), 0.5)["moving"]
    assert not machine.cycle(told(Command.MOVE, 3, 3), 1.6)["moving"]
    assert not machine.cycle(told(Command.MOVE, 3, 4), 1.7)["moving"]
    assert machine.position == (5, 0)
