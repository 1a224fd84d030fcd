"""Words that any prompt may have. A young project has said too little to show that they are common."""

from carryforward.hook.words import keys

# Everyday English, then the words of any software task, then the same in Japanese and Chinese.
_COMMON = """
    able actually add agree allow almost already always amount answer appear approach area around ask assume available
    avoid away back bad base become begin behind believe best better big bit bottom break bring call care case cause
    certain change check choose clear close come complete consider continue correct couple course create current day
    decide describe detail difference different directly easy end enough entire exactly example exist expect explain
    extra fact fail far fast feel figure final find fine finish first focus follow form forward found free full general
    give good great guess half hand happen hard help high hold home hour idea important improve include information
    inside instead interesting keep kind know large last later learn least leave left less level life little long look
    lot low main matter mean mention middle mind minute miss moment month morning move name near never new next nice
    night normal nothing notice number old open option order original part pass people perfect person pick place plan
    play point possible prefer pretty previous probably problem proceed proper provide put question quick rather read
    ready real reason recent recommend relate remember remove rest result run second seem send sense separate set short
    show side similar simple since single small someone sort sound special specific start stay step stop suggest
    support suppose switch take talk tell three time today together top true turn two understand update usually wait
    week whole without word work world worth write wrong year

    app application apply bug build claude click code command content data default delete edit error feature file fix
    function generate implement implementation input issue item line list load local log message method output page
    process project request return review save script system task text tool type user value verify version

    確認 修正 追加 内容 対応 実装 作成 変更 使用 必要 問題 場合 現在 方法 情報 完了 調査 お願 自分 今回
    可以 我们 我們 这个 這個 一下 现在 現在 什么 什麼 如果 需要 应该 應該 问题 没有 沒有 一个 一個 功能
    时候 時候 怎么 怎麼 就是 还是 還是 不是 目前 因为 因為 所以 帮我 幫我 这样 這樣 的是 我的
"""
COMMON = frozenset(keys(_COMMON))
