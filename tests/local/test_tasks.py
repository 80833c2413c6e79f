import asyncio

from shared.tasks import end_tasks


async def test_a_chore_ends_even_if_its_cancellation_comes_together_with_a_result():
    result = asyncio.get_running_loop().create_future()

    async def chore():
        await asyncio.wait_for(result, 60)
        await asyncio.Event().wait()

    task = asyncio.create_task(chore())
    await asyncio.sleep(0)
    result.set_result(None)
    await end_tasks([task])
    assert task.cancelled()
