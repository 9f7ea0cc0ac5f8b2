"""What record systems and forms add to a heading, and how they shorten its words."""

import re

_OWN_RECORD = r"(?:applicant|application|student|candidate|contact|person|opportunity)"
_ADDED = re.compile(
    "|".join(
        (
            r"\b[a-z]\w{1,20}?__(?=\w+?__[cr]\b)|__p?[cr]\b",  # Salesforce: hed__GPA__c
            rf"^(?:{_OWN_RECORD}(?:__r)?(?:: |\.(?!$)))+(?!(?:id|name)$)",  # its reports' objects
            rf"(?: \({_OWN_RECORD}\))+$|^\(do not modify\) (?=application$)",  # Dynamics
            r"^(?:saradap(?!_appl_no)|sarappd|sortest|spriden|spbpers|sorlcur|sorlfos)_",  # Banner
            r"^(?:datatel|elcn|mshied|msdyn|new|cr[\da-f]{3})_|^user[-_]",  # Recruit, Element451
            r"^(?:sgb|stv)(?=majr|apdc)",  # Banner's code tables
            r"(?<=applying to): account name$",
            r"^(?:cap|stu|apf|sqe)[_.]",  # SITS
            r" \(from (?:applica|student|candidate)\w+\)$",  # Airtable's lookups
            r" - (?:selected choice|text)$",  # Qualtrics
            r"^(?:q ?)?\d+(?:[._]\d+)?[a-z]?(?:[.):]| -) +(?=\D)",  # a question's number
        )
    ),
    re.IGNORECASE,
)
_SPELLINGS = tuple(
    (re.compile(shortened, re.IGNORECASE), whole)
    for shortened, whole in (
        (r"^(?:cap[_.])?dec(?=[1-3]?$|[ _]code)", "decision"),  # SITS
        (r"^act(?=[ _]?\d\d?[ _]?(?:pos|name|org|det|desc|hours|hrs|weeks|wks|type))", "Activity"),
        (r"\bg\.p\.a\b\.?", "GPA"),
        (r"\bpre-req", "prereq"),
    )
)
# How to answer, which says nothing of what is asked.
_INSTRUCTION = re.compile(
    r"[(\[](?:e\.?g\b|i\.?e\b|ex\b|for example|such as|if (?:you )?(?:have )?(?:taken?|took|any|app"
    r"|avail|known|sub|rep)|leave|optional|required\W*(?=[)\]])|max(?:imum)?\.? (?:of )?\d"
    r"|up to|one |no more|please|includ|separat"
    r"|select|choose|(?:for )?(?:office|staff|internal) use|[yn01] ?[/=]|yes ?/"
    r"|\d[\d,–\- to]* (?:word|char))[^()\[\]]*[)\]]"
    r"|,? if (?:you (?:have )?)?(?:taken?|took|any|applicable|available|known|one)"
    r"(?: it| one)?(?=\W*$)"
    r"|(?<=[.?:]) +(?:e\.?g\b|for example|leave|include|please (?:include|leave|separate|use|limit)"
    r"|one (?:per|on|to)|separate|put|use|max|if (?:you (?:did|have) not|not|none))\b.*"
    r"|\b(?:in )?(?:(?:no more than|up to|about|under|max(?:imum)?\.?(?: of)?) )?\d[\d,–-]* "
    r"(?:words?|char(?:acter)?s?)(?: or (?:less|fewer)| max(?:imum)?| limit)?\b",
    re.IGNORECASE,
)
# Microsoft and Google Forms repeat a question over the marks and remarks that its answer was given.
_REMARK = r"(?:points|feedback|score|notes?|comments?|marks?|topics|sentiment|word count)"
_ON_AN_ANSWER = re.compile(
    rf"^{_REMARK}(?: -|:| on| for) .*\?|^(?:points|feedback) - |\[(?:score|feedback)\]$"
    rf"|[?.)] *[-(\[] *{_REMARK}\W*$",
    re.IGNORECASE,
)
_SHORT_FORMS = dict(
    pair.split("=")
    for pair in """
    programme=program programmes=programs prog=program pgm=program majr=major maj=major degc=degree
    deg=degree dept=department crs=course crse=course crsc=course mcrc=course rouc=route
    acad=academic admis=admission adm=admission appl=application nbr=number num=number nr=number
    cd=code desc=description descr=description descrip=description stuc=student_id pidm=record_id
    apdc=decision dcsn=decision decn=decision idrc=decision stat=status hs=high_school
    highschool=high_school sorhsch=high_school sordegr=prior_degree sch=school sorpcol=prior_college
    tesc=test ext=external cum=cumulative cuml=cumulative avg=average wtd=weighted unwtd=unweighted
    uw=unweighted ug=undergraduate undergrad=undergraduate ugrad=undergraduate pct=percent
    pctl=percentile pctile=percentile perc=percent tot=total pred=predicted qual=qualification
    quals=qualifications subj=subject exp=experience yr=year yrs=years hr=hours hrs=hours wk=week
    wks=weeks org=organization pos=position organisation=organization organisations=organizations
    honour=honor honours=honors specialisation=specialization enrolment=enrollment
    counsellor=counselor favourite=favorite schools=school postbac=post_bacc
    extracurric=extracurricular stmt=statement txt=text resp=response pref=preference lvl=level
    maths=math mathematics=math prereq=prerequisite prereqs=prerequisites actn=action
    sci=science preds=predicted extracur=extracurricular
    ecs=extracurriculars adcom=committee cmte=committee
    """.split()  # noqa: SIM905
)


def bare_heading(header: str) -> str:
    for shortened, whole in _SPELLINGS:
        header = shortened.sub(whole, header)
    return _INSTRUCTION.sub(" ", _ADDED.sub("", header)).strip()


def is_on_an_answer(header: str) -> bool:
    return _ON_AN_ANSWER.search(header[:1000]) is not None


def spelled_out(word: str) -> list[str]:
    return _SHORT_FORMS.get(word, word).split("_")
