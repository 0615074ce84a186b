# Runs the Use tab's script, and prints the triangles and the span of heights of its mesh.
extends SceneTree

var chunk = MeshInstance.new()

func _initialize():
	chunk.set_script(load("res://chunk.gd"))
	root.add_child(chunk)

func _idle(_delta):
	if chunk.mesh != null:
		var box = chunk.mesh.get_aabb()
		print("mesh %d %f %f" % [chunk.mesh.get_faces().size() / 3, box.position.y, box.end.y])
		quit()
