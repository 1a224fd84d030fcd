"""Families of wording. Training decides what each is worth, so a phrase of any language can join its family.

Phrases are lower case and have no apostrophes. `^` is the start of the sentence, after any opening filler.
"""

from carryforward.text.phrases import Families

_LISTINGS = {
    # It holds every time.
    "always": """always, never, ever, every time, each time, everytime, whenever, any time, anytime, at all times,
        no matter, under no circumstances, as a rule, in general, generally, by default, as much as possible,
        whenever possible, where possible, siempre, nunca, sempre, toujours, jamais, immer, niemals, всегда, никогда,
        必ず, 常に, 絶対, 毎回, 決して, いつも, 基本的に, 总是, 總是, 永远, 永遠, 一律, 每次, 始终, 始終, 务必, 務必,
        항상, 절대""",
    # It looks past this task.
    "onward": """from now on, going forward, moving forward, from here on, in the future, in future, next time,
        future sessions, henceforth, happen again, ever again, long term, a partir de ahora, ab jetzt, désormais, 今後,
        これから, 以降, 次回から, 以后, 以後, 今后, 往后, 往後, 从现在, 從現在, 앞으로""",
    # It covers a whole class of things.
    "breadth": """everywhere, anywhere, across, throughout, every, each, entire, whole, globally, project wide, all the,
        all of our, all our, all other, all new, any new, for all, in all, on all, codebase, this repo, this project,
        the project, our app, the app, our project, 全体, すべて, 全て, 全部, 所有, 整个, 整個, 全局, 모든""",
    "all": "all, any, everything, anything",
    "only": "only, solely, exclusively, purely, nothing but, のみ, だけ, 只能, 只用, 只有, 仅, 僅",
    # An obligation.
    "must": """must, have to, has to, required, requires, mandatory, not allowed, forbidden, needs to be, need to be,
        debe, muss, doit, должен, 必要があ, なければ, 必須, べき, 禁止, 必须, 一定要, 才行, 不得, 不能, 반드시""",
    "should": "should, shouldnt, ought, supposed to, debería, sollte, devrait, ように, 应该, 應該, 应当, 需要",
    "ensure": "make sure, ensure, be sure, dont forget, remember to, 確保, 确保, 記得, 记得, 忘れず",
    "forbid": """^dont, ^do not, ^never, ^no more, ^stop, ^avoid, avoid, should not, shouldnt, must not, we dont,
        we do not, we never, we wont, not use, dont use, しないで, しないこと, 使わない, ないでください, 不要, 别用,
        別用, 避免, 하지 마""",
    # A taste or a wish that is the person's own.
    "prefer": """prefer, prefers, preferred, preference, rather, i like, i love, i hate, i dislike, i dont like,
        not a fan, i care, favor, favour, 好み, 好き, 方がいい, 方が良い, 喜欢, 喜歡, 偏好, 倾向, 傾向""",
    "want": """i want, we want, id like, i would like, wed like, i need, i expect, i wanna, したい, ほしい, 欲しい,
        我想, 希望, 我要""",
    "unwanted": """dont want, do not want, dont need, do not need, no need, dont care, not needed, not worth, no point,
        overkill, unnecessary, not interested, 不要です, いらない, たくない, 不需要, 不想, 没必要, 沒必要""",
    # A choice is being settled.
    "decide": """decided, decision, we will use, well use, we are going with, were going with, go with, going with,
        lets use, lets keep, stick with, stick to, settled, chose, chosen, we agreed, agreed on, opt for, standardize,
        standardise, adopt, we will, we use, were using, we are using, にします, に決め, 採用, 方針, でいきます, で進め,
        统一, 統一, 决定, 決定, 采用, 就用""",
    "use": "^use, should use, to use, ^keep, ^prefer, ^follow, ^treat, ^store, を使, を利用, 使用, 改用",
    "contrast": """instead, rather than, as opposed to, in favor of, in favour of, and not, but not, ではなく, じゃなく,
        代わりに, 而不是, 而非, 대신""",
    "changed": """no longer, anymore, any more, switched, moved to, migrated, renamed, now uses, now use, replaced,
        deprecated, used to, dropped, get rid of, に変更, に移行, 廃止, 不再, 改成, 改为, 改為, 换成, 換成""",
    "reason": """because, since, so that, so we, so it, so i, so the, so they, so you, so users, otherwise, to avoid,
        to prevent, due to, reason, that way, as it, as we, as they, or else, the point, cause, porque, weil, parce que,
        потому, ので, ため, だから, なぜなら, 理由, 因为, 因為, 所以, 否则, 否則, 以免, 때문""",
    "principle": """principle, philosophy, policy, convention, conventions, rule, rules, guideline, guidelines,
        standard, standards, best practice, best practices, pattern, patterns, source of truth, canonical, invariant,
        idiomatic, goal, purpose, priority, important, critical, 原則, ルール, 規約, 前提, 正式, 重要, 原则, 规则, 規則,
        规范, 規範""",
    "quality": """consistent, consistency, consistently, simple, simpler, simplicity, minimal, strict, explicit,
        readable, maintainable, compatible, compatibility, backward, backwards, breaking, duplicate, duplication, reuse,
        secure, security, privacy, performance, concise, same as, 一致, 一貫, 厳密, 互換, 兼容, 相容""",
    "design": """architecture, design, approach, strategy, separate, layer, module, package, interface, schema, model,
        default, opt in, optional, fallback, server side, client side, responsibility, 設計, 仕様, 架構, 架构, 设计,
        預設""",
    # How the work itself is done.
    "process": """commit, commits, branch, branches, pr, prs, pull request, merge, rebase, push, release, changelog,
        review, deploy, version, コミット, ブランチ, リリース, 提交, 分支""",
    "checks": "test, tests, tdd, lint, linter, coverage, ci, build, typecheck, mock, mocks, テスト, 測試, 测试",
    "docs": "docs, documentation, readme, comments, ドキュメント, 文件, 文档, 文檔",
    "order": "before, after, first, then, until, unless, once, 前に, 後に, まず, 之前, 之後, 之后",
    # The person asks for it to be written down, or says that it was said before.
    "write_down": """claude md, agents md, gemini md, cursor rule, cursor rules, your memory, memories, to memory,
        in memory file, write this down, write that down, make a note, note that, document this, document that,
        keep in mind, memorize, memorise, for the record, 覚えて, 記録して, 记住, 記住""",
    "reminder": """i told you, i said, i already, i thought we, we already, as i said, as i mentioned, as discussed,
        we discussed, didnt we, werent we, you keep, you forgot, remember, reminder, ^again, once again, like i,
        言いました, 言った, 前にも, 说过, 說過, 不是说, 不是說""",
    "define": """means, is called, are called, we call, i call, call it, stands for, refers to, i mean, known as,
        terminology, the name of, named, とは, と呼, 名称, 叫做, 指的是, 称为, 稱為""",
    "defer": """later, separate pr, another pr, follow up, followup, backlog, todo, out of scope, defer, deferred,
        postpone, next phase, future, eventually, another day, some point, not yet, down the road, revisit, roadmap,
        next step, next steps, remaining, still need, still needs, pending, 後で, 後回し, 将来, 別のpr, 稍后, 稍後,
        待办, 未來""",
    "temporary": """for now, temporarily, temporary, at the moment, for the time being, about to, coming soon,
        this week, until we, 一旦, とりあえず, 当面, 暂时, 暫時""",
    "we": "we, our, were, weve, us, 私たち, 我们, 我們",
    "users": "user, users, people, customer, customers, ユーザ, 用户, 用戶, 使用者",
    "hedge": """maybe, perhaps, probably, i think, i guess, i feel, might, not sure, possibly, かも, と思, 可能, 也许,
        也許, 覺得, 觉得""",
    "suggest": """^lets, ^can we, ^could we, ^should we, ^shouldnt we, ^how about, ^what about, ^what if, ^why not,
        ましょう""",
    # Signs that it ends with the task.
    "errand": """^fix, ^run, ^commit, ^push, ^check, ^look, ^read, ^review, ^show, ^tell, ^explain, ^continue, ^try,
        ^investigate, ^debug, ^open, ^give, ^find, ^see, ^help, ^go, ^take, ^address, ^verify, ^analyze, ^list, ^merge,
        ^proceed, ^start, ^pull, ^retry, ^test, ^summarize, ^summarise, ^compare, ^search, ^examine, ^inspect, ^study,
        ^think, can you look, can you check, can you explain, can you review, can you fix, can you get, tell me,
        show me, give me, help me, let me know, take a look, 進めて, 確認して, 修正して, 調査して, 教えて, 帮我, 幫我,
        看一下, 檢查, 检查""",
    "build": """^add, ^create, ^make, ^implement, ^update, ^change, ^remove, ^delete, ^move, ^rename, ^write, ^put,
        ^set, ^replace, 作成して, 追加して, 実装して, 加上, 新增""",
    "request": "^can you, ^could you, ^would you, ^will you, please, plz, pls, ください, 下さい, 请, 請",
    "inquiry": """^what, ^whats, ^why, ^how, ^where, ^which, ^who, ^is, ^are, ^does, ^did, ^was, ^has, ^have, ^any,
        what do you think, ですか, ますか, ませんか, 什么, 什麼, 为何, 怎么, 怎麼, 吗, 嗎""",
    "symptom": """error, errors, failed, failing, fails, broken, bug, crash, crashes, not working, doesnt work,
        didnt work, i see, im seeing, i get, im getting, i got, still, seems, appears, nothing happens, issue, problem,
        screenshot, image, logs, dont see, cant see, not showing, is missing, stopped, breaks, wrong, weird, problems,
        no funciona, problema, されません, されない, できません, ようです, 沒有改變, 没反应, 沒反應, エラー, 失敗, 错误,
        錯誤, 报错, 問題, 问题""",
    "momentary": """yet, this time, right now, just now, today, this one, here, above, below, attached, following,
        this file, this line, 今回, 这次, 這次, 刚才, 剛剛""",
    "cosmetic": """color, colour, px, pixel, pixels, padding, margin, spacing, font, align, aligned, bigger, smaller,
        border, icon, button, typo, wider, centered, bit, little, slightly""",
    "past": "i did, i ran, i tried, i just, ive, i have, i added, i made, i merged, i pushed, i tested, ました",
    "pointing": "it, this, that, these, those, them, これ, それ, この, その, 这个, 這個, 那个, 那個",
    "praise": """thanks, thank you, great, perfect, awesome, nice, looks good, works, sorry, passed, lgtm, done,
        ありがとう, 谢谢, 謝謝""",
    # The agent's side: a cause, a trap, a proposal, or giving way.
    "cause": """root cause, the cause, caused by, the problem is, the problem was, the issue is, the issue was,
        the bug was, the bug is, turns out, culprit, the reason, the catch, gotcha, caveat, pitfall, key insight, 原因,
        根本, 注意""",
    "limit": """doesnt support, does not support, not supported, cant, cannot, ignores, silently, only works, wont,
        limitation, doesnt, does not, isnt, できません, できない, 不支持, 不支援, 无法, 無法, 不會, 不会""",
    "propose": """i recommend, id recommend, i suggest, id suggest, i propose, my recommendation, recommended,
        recommendation, id go, i would, id keep, id use, we could, we should, want me to, shall i, should i, shall we,
        should we, would you like, do you want, how about, the best, the cleanest, the simplest, おすすめ, 推奨, 提案,
        ましょうか, 建议, 建議, 推荐, 推薦, 要不要""",
    "concede": """youre right, you are right, youre absolutely right, good catch, good point, good call, understood,
        noted, got it, agreed, i apologize, my mistake, fair, おっしゃる通り, 承知, 了解, 你说得对, 你說得對, 明白""",
}

# Words that open a sentence and say nothing.
_FILLERS = frozenset(
    """ok okay so and also but yes yeah yep yup no nope actually well oh hmm now then please plus just great cool
    alright right btw sure hey wait anyway""".split()  # noqa: SIM905
)
FAMILIES = Families(_LISTINGS, _FILLERS)
