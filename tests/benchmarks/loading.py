"""Time and peak memory of loading files, against pandas doing the same job.

Run ``python -m tests.benchmarks.loading``, or add ``bulk``, ``full`` or ``small`` for one part. The
files are made up, and written to a temporary folder. Each job runs in a process of its own, and
both sides must give the same answer.
"""

import json
import math
import platform
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil

YEARS = [*range(1970, 2018), *range(2020, 2101, 5)]
COUNTRIES, AGGREGATES, VARIABLES = 216, 26, 3_665
BULK_SHAPES = {
    # The real file has 5 million values, all in two fifths of its rows.
    "bulk": ("EdStats size, values in 40% of rows", 0.4, 0.22),
    "full": ("EdStats size, values in every row", 1.0, 0.088),
}


def write_bulk(folder, rows_with_values, cells_with_values):
    """Write 886,930 rows × 69 columns as the Bank does: a mark, quotes and a trailing comma."""
    folder.mkdir()
    random = np.random.default_rng(0)
    numbers = [f'"{x:.{7 + i % 9}g}",' for i, x in enumerate(random.lognormal(4, 2, 50_000))]
    numbers = np.array(['"",', *numbers], dtype=object)
    variables = [
        f'"Made-up indicator {i} of those enrolled in some level of education, both sexes (%)",'
        f'"MADE.UP.{i}.ZS",'
        for i in range(VARIABLES)
    ]
    codes = [f"X{chr(65 + i // 26)}{chr(65 + i % 26)}" for i in range(COUNTRIES + AGGREGATES)]
    with (folder / "data.csv").open("w", encoding="utf-8-sig", newline="\r\n") as file:
        headings = ["Country Name", "Country Code", "Indicator Name", "Indicator Code", *YEARS]
        file.write("".join(f'"{heading}",' for heading in headings) + "\n")
        for code in codes:
            filled = random.random((VARIABLES, len(YEARS))) < cells_with_values
            filled &= random.random((VARIABLES, 1)) < rows_with_values
            cells = numbers[filled * random.integers(1, len(numbers), filled.shape)].tolist()
            for variable, row in zip(variables, cells, strict=True):
                file.write(f'"Land {code}","{code}",{variable}{"".join(row)}\n')
    lines = [f"{c},Land {c},{'North' * (i >= AGGREGATES)}\n" for i, c in enumerate(codes)]
    (folder / "codes.csv").write_text("Country Code,Country,Region\n" + "".join(lines), "utf-8")
    lines = [f'{variable}"{"Some words. " * 40}",Nobody\n' for variable in variables]
    heading = "Indicator Name,Series Code,Long definition,Source\n"
    (folder / "defn.csv").write_text(heading + "".join(lines), "utf-8")


def write_table(path, rows):
    import pandas as pd

    values = np.random.default_rng(0).normal(size=(rows, 16)).round(5)
    frame = pd.DataFrame(values, [f"thing {i}" for i in range(rows)]).add_prefix("x")
    (frame.to_excel if path.suffix == ".xlsx" else frame.to_csv)(path, index_label="name")


def our_dataset(folder):
    from course_lib import Dataset

    dataset = Dataset(folder / "codes.csv", folder / "defn.csv", folder / "data.csv")
    return dataset.C, dataset.D, dataset.V, dataset.P, dataset.raw, dataset.year


def pandas_dataset(folder):
    """Build the same dictionaries, with none of the checks."""
    import pandas as pd

    codes = pd.read_csv(folder / "codes.csv", index_col="Country Code")
    codes = codes[codes["Region"].notna() & (codes["Region"] != "Aggregates")]
    C = {code: (name, region) for code, name, region in codes[["Country", "Region"]].itertuples()}
    definitions = pd.read_csv(folder / "defn.csv").rename(columns={"Series Code": "Code"})
    columns = ["Code", "Indicator Name", "Long definition", "Source"]
    D = {code: tuple(rest) for code, *rest in definitions[columns].itertuples(index=False)}

    data = pd.read_csv(folder / "data.csv")
    kept = data["Country Code"].isin(C) & data["Indicator Code"].isin(D)
    years = [column for column in data if column.isdigit() and int(column) < 2020]
    last = next(int(year) for year in reversed(years) if data.loc[kept, year].notna().any())
    window = data.loc[kept, [str(year) for year in range(last, last - 10, -1)]].dropna(how="all")
    back = window.notna().to_numpy().argmax(axis=1)
    latest = data.loc[window.index, ["Country Code", "Indicator Code"]]
    latest["raw"], latest["year"] = window.to_numpy()[np.arange(len(back)), back], last - back
    groups = latest.groupby("Indicator Code")["raw"]
    latest["z"] = ((latest["raw"] - groups.transform("mean")) / groups.transform("std")).fillna(0)
    holders = latest["Country Code"].to_numpy()
    V, raw, year = (
        {
            code: dict(zip(holders[rows].tolist(), column[rows].tolist(), strict=True))
            for code, rows in groups.indices.items()
        }
        for column in (latest[name].to_numpy() for name in ("z", "raw", "year"))
    )
    return C, D, V, {code: len(scores) for code, scores in V.items()}, raw, year


def our_table(path):
    from course_lib import read_table

    return read_table(path).values


def pandas_table(path):
    import pandas as pd

    if path.suffix == ".xlsx":
        return pd.read_excel(path, index_col=0, engine="calamine").to_numpy()
    return pd.read_csv(path, index_col=0).to_numpy()


def fingerprint(result):
    if isinstance(result, np.ndarray):
        return [*result.shape, float(np.abs(result).sum())]
    C, D, V, P, raw, year = result
    sums = [sum(abs(x) for row in table.values() for x in row.values()) for table in (V, raw, year)]
    return [len(C), len(D), sum(P.values()), *sums]


def peak_bytes():
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would include the parent's peak.
        return 1024 * int(status.read_text("ascii").split("VmHWM:")[1].split()[0])
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def run_job(job, path):
    """Print the measurements of one job. Imports are in the memory, but not in the time."""
    ours = ["course_lib.dataset", "pyarrow.csv", "pyarrow.compute"]
    for module in ["pandas"] if job.startswith("pandas") else ours:
        __import__(module)
    start = time.perf_counter()
    result = globals()[job](Path(path))
    print(json.dumps([time.perf_counter() - start, peak_bytes(), fingerprint(result)]))


def measure(job, path):
    command = [sys.executable, "-m", __spec__.name, "--job", job, str(path)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def compare(title, kind, path):
    runs = [[measure(f"{side}_{kind}", path) for side in ("our", "pandas")] for _ in range(3)]
    (seconds, peak, ours), (their_seconds, their_peak, theirs) = map(min, zip(*runs, strict=True))
    if not all(map(math.isclose, ours, theirs)):
        raise SystemExit(f"{title}: the answers differ: {ours} and {theirs}")
    size = (path / "data.csv" if path.is_dir() else path).stat().st_size
    print(
        f"| {title} | {size / 1e6:,.2f} | {seconds:.3f} | {their_seconds:.3f} "
        f"| {their_seconds / seconds:.2f}× | {peak / 1e6:,.0f} | {their_peak / 1e6:,.0f} |",
        flush=True,
    )


def main(parts=(*BULK_SHAPES, "small")):
    from course_lib.files.locations import DATA

    print(
        f"Python {platform.python_version()}, numpy {version('numpy')}, pandas {version('pandas')},"
        f" pyarrow {version('pyarrow')},"
        f" {platform.system()} {platform.machine()}, {psutil.cpu_count()} cores. Best of 3.\n"
    )
    print("| Job | File, MB | Ours, s | pandas, s | Speed-up | Our peak, MB | pandas peak, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        for part in filter(BULK_SHAPES.get, parts):
            title, *shape = BULK_SHAPES[part]
            write_bulk(folder := Path(temporary, part), *shape)
            compare(f"`Dataset`, {title}", "dataset", folder)
        if "small" not in parts:
            return
        compare("`Dataset`, the bundled education files", "dataset", DATA / "education")
        for rows, suffix in [(300, ".csv"), (50_000, ".csv"), (5_000, ".xlsx")]:
            write_table(path := Path(temporary, f"{rows}{suffix}"), rows)
            compare(f"`read_table`, {rows:,} × 16, {suffix[1:]}", "table", path)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        run_job(*sys.argv[2:])
    elif sys.argv[1:]:
        main(sys.argv[1:])
    else:
        main()
