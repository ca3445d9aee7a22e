from benchmarks.speed import gpu


def test_the_gpu_benchmark_runs_to_its_table_on_a_tiny_shape(capsys, monkeypatch):
    monkeypatch.setattr(gpu, "CHATS", (1, 2))
    gpu.compare(["tiny"], rounds=1, device="cpu", write=16)
    shape, runner, *figures = capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")
    assert shape == "tiny"
    assert runner != "TransformersRunner"
    assert all(float(figure.rstrip("%")) >= 0 for figure in figures)
