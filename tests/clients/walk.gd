# Moves a player over the guide's terrain, and prints where rays from above hit it.
extends SceneTree

var player = Spatial.new()
var terrain = Spatial.new()

func _initialize():
	player.name = "Player"
	terrain.set_script(load("res://terrain.gd"))
	root.add_child(player)
	root.add_child(terrain)
	for place in [Vector3(0, 0, 0), Vector3(-2000, 0, 3000)]:
		player.translation = place
		yield(settle(), "completed")
		for offset in [Vector3(4, 0, 8), Vector3(-200, 0, 40), Vector3(128, 0, -156)]:
			cast(place + offset)
	print("chunks ", terrain.chunks.size())
	quit()

func settle():
	var is_waiting = true
	while is_waiting:
		yield(create_timer(0.2), "timeout")
		is_waiting = false
		for chunk in terrain.chunks.values():
			is_waiting = is_waiting or chunk.mesh == null
	yield(create_timer(0.2), "timeout")
	yield(self, "physics_frame")

func cast(point):
	# A little off the vertex, where a ray could slip between triangles.
	var aim = point + Vector3(0.003, 0, 0.007)
	var space = terrain.get_world().direct_space_state
	var hit = space.intersect_ray(aim + Vector3.UP * 2000, aim + Vector3.DOWN * 1000)
	if hit:
		print("hit %d %d %f" % [point.x, point.z, hit.position.y])
