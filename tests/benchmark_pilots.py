"""A pilot's record: python -m tests.benchmark_pilots [NAME [GAMES [SIDE]]]"""

import sys
import time
from collections import Counter
from statistics import mean, quantiles, stdev

from snake_lessons import reference
from snake_lessons.pilots import make_champion
from snake_lessons.snake.race import Run, Track


def main(name="champion", games=1000, side=12):
    games, side = int(games), int(side)
    endings, moves, seconds = Counter(), [], []
    for seed in range(games):
        run, pilot = Run(Track(seed, side, side)), getattr(reference, name, None) or make_champion()
        while not run.ending:
            board, start = run.board(), time.process_time()
            direction = pilot(board)
            seconds.append(time.process_time() - start)
            run.move(direction)
        endings[run.ending] += 1
        moves.append(len(run.moves))
    print(f"{side}x{side}: {dict(endings)}")
    print(f"moves: mean {mean(moves):.1f} ± {stdev(moves) / games**0.5:.1f}, most {max(moves)}")
    slow, times = quantiles(seconds, n=100)[-1] * 1e3, [each * 1e3 for each in seconds]
    print(f"ms a move: mean {mean(times):.2f}, 99% {slow:.2f}, most {max(times):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
