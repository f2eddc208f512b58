import asyncio

from plumbing.batches import Batches


def test_what_queues_during_one_batch_is_the_next_without_the_abandoned():
    batches = []

    async def double(numbers):
        batches.append(numbers)
        await asyncio.sleep(0)
        return [2 * number for number in numbers]

    async def submit():
        queue = Batches(double)
        first = queue.submit(1)
        await asyncio.sleep(0)
        second, abandoned, third = map(queue.submit, (2, 3, 4))
        abandoned.cancel()
        return await asyncio.gather(first, second, third)

    assert asyncio.run(submit()) == [2, 4, 8]
    assert batches == [[1], [2, 4]]
